package hosted

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// AllowUpload gives a request the time to send a file, and then to wait for its trial.
func AllowUpload(w http.ResponseWriter) {
	control := http.NewResponseController(w)
	// A connection that has no deadlines needs no longer ones.
	_ = control.SetReadDeadline(time.Now().Add(UploadPatience))
	_ = control.SetWriteDeadline(time.Now().Add(2 * UploadPatience))
}

// SubmitRequest is Submit for a request whose body is the file, and whose query has the game and the options.
func (s *Service) SubmitRequest(r *http.Request, owner store.Player) (Submitted, error) {
	query := r.URL.Query()
	game, err := s.config.Games.Find(query.Get("game"))
	if err != nil {
		return Submitted{}, store.Refusal(err.Error())
	}
	if strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/") {
		return Submitted{}, store.Refusal("send the file itself as the body, as with `curl --data-binary @FILE`")
	}
	upload := Upload{Owner: owner, From: share.From(r.RemoteAddr), Game: game, File: r.Body}
	// A tree's arguments are in the order of the command line, so that both give the same version.
	if skill := query.Get("skill"); skill != "" {
		upload.Options.Args = []string{"--skill", skill}
	}
	if path := query.Get("path"); path != "" {
		upload.Options.Args = append(upload.Options.Args, path)
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if slices.Contains([]string{"game", "skill", "path"}, name) || query.Get(name) == "" {
			continue
		}
		if err := upload.Set(strings.ReplaceAll(name, "_", "-"), query.Get(name)); err != nil {
			return Submitted{}, err
		}
	}
	return s.Submit(r.Context(), upload)
}
