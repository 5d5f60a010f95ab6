// Package maps holds the built-in BotStrikes maps, and shares each loaded map among all who use it.
package maps

import (
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/nav"
)

// The built-in maps.
const (
	Default    = "kiln"     // two bomb sites
	Deathmatch = "crucible" // a small arena
)

// Extension ends the name of a map file.
const Extension = ".bsm"

//go:embed *.bsm
var builtIn embed.FS

// Names lists the built-in maps.
func Names() []string { return []string{Default, Deathmatch} }

// BuiltIn finds a built-in map by its name, in any case.
func BuiltIn(name string) (*games.Map, error) {
	name = strings.ToLower(name)
	data, err := builtIn.ReadFile(name + Extension)
	if err != nil {
		return nil, fmt.Errorf("no built-in map %.60q: they are %s", name, strings.Join(Names(), " and "))
	}
	return games.NewMap(name, data), nil
}

// Read finds a built-in map by its name, or else reads and checks a file.
func Read(nameOrPath string) (*games.Map, error) {
	if file, err := BuiltIn(nameOrPath); err == nil {
		return file, nil
	}
	source, err := os.Open(nameOrPath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("no map file %q; the built-in maps are %s", nameOrPath, strings.Join(Names(), " and "))
	} else if err != nil {
		return nil, err
	}
	defer source.Close()
	data, err := io.ReadAll(io.LimitReader(source, level.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if _, err := open(nameOrPath, data); err != nil {
		return nil, err
	}
	return games.NewMap(strings.TrimSuffix(filepath.Base(nameOrPath), filepath.Ext(nameOrPath)), data), nil
}

// Map is a parsed map. It is safe for concurrent use.
type Map struct {
	*level.Level
	// Mesh is the navigation mesh, built on the first call.
	Mesh func() *nav.Mesh
}

// maxCached bounds the cache, since replays may bring any number of maps.
const maxCached = 16

var cache = struct {
	sync.Mutex
	byHash map[[sha256.Size]byte]*Map
}{byHash: map[[sha256.Size]byte]*Map{}}

// Open parses a map file, or returns the result of doing so before.
func Open(file *games.Map) (*Map, error) { return open(file.Name+Extension, file.Data) }

// Load reads and opens a map.
func Load(nameOrPath string) (*Map, error) {
	file, err := Read(nameOrPath)
	if err != nil {
		return nil, err
	}
	return Open(file)
}

func open(name string, data []byte) (*Map, error) {
	hash := sha256.Sum256(data) // not the hash that a file claims, which could be another map's
	cache.Lock()
	defer cache.Unlock()
	if m := cache.byHash[hash]; m != nil {
		return m, nil
	}
	l, err := level.Parse(name, data)
	if err != nil {
		return nil, err
	}
	if len(cache.byHash) == maxCached {
		clear(cache.byHash)
	}
	m := &Map{Level: l, Mesh: sync.OnceValue(func() *nav.Mesh { return nav.Build(l) })}
	cache.byHash[hash] = m
	return m, nil
}
