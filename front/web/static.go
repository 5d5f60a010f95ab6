package web

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"time"
)

// spriteModule is the viewer of a game that has no script, given its buttons.
const spriteModule = `import { spriteGame } from "../lib/sprite-game.js";

export const { mount, caption } = spriteGame(%s);
`

// registerStatic adds the routes that need neither an arena nor a match.
func (rd *renderer) registerStatic(mux *http.ServeMux) {
	mux.HandleFunc("GET /static/{file...}", func(w http.ResponseWriter, r *http.Request) {
		name := "static/" + r.PathValue("file")
		data, err := rd.readStatic(name)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		ServeBytes(w, r, name, data)
	})
	for _, game := range rd.games {
		for pattern, handle := range game.Assets {
			mux.Handle(pattern, handle.logTo(rd.log))
		}
	}
}

// readStatic reads static/games/NAME.* and static/games/NAME/* from that game's files, and the rest from the site's.
func (rd *renderer) readStatic(file string) ([]byte, error) {
	inGames, ok := strings.CutPrefix(file, "static/games/")
	if !ok {
		return fs.ReadFile(files, file)
	}
	first, _, _ := strings.Cut(inGames, "/")
	name := strings.TrimSuffix(first, path.Ext(first))
	game, known := rd.games[name]
	if game.Files != nil {
		if data, err := fs.ReadFile(game.Files, file); err == nil {
			return data, nil
		}
	}
	if !known || inGames != name+".js" {
		return nil, fs.ErrNotExist
	}
	buttons := []Button{}
	for _, button := range game.Buttons {
		// The script wants lists, never null.
		button.Keys = append([]string{}, button.Keys...)
		button.Gamepad = append([]int{}, button.Gamepad...)
		buttons = append(buttons, button)
	}
	text, err := json.Marshal(buttons)
	return fmt.Appendf(nil, spriteModule, text), err
}

// ServeBytes sends a file that a browser may keep, but must ask about, so that an upgrade of arenad
// shows at once.
func ServeBytes(w http.ResponseWriter, r *http.Request, name string, data []byte) {
	sum := sha256.Sum256(data)
	w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sum[:12]))
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
}

func serveJSON(w http.ResponseWriter, r *http.Request, value any) error {
	text, err := json.Marshal(value)
	if err == nil {
		ServeBytes(w, r, "data.json", text)
	}
	return err
}
