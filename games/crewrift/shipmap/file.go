package shipmap

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/arenad/arenad/games"
)

// A packed map is packMagic, the u32 length of the .resources file, that file and the .aseprite file.
const packMagic = "crewmap1"

// Pack joins the two files of a map into the one that replays and the store know by hash.
func Pack(name string, resources, aseprite []byte) *games.Map {
	length := binary.LittleEndian.AppendUint32(nil, uint32(len(resources)))
	return games.NewMap(name, slices.Concat([]byte(packMagic), length, resources, aseprite))
}

// ReadFiles packs and checks NAME.resources and NAME.aseprite, given either of them or NAME alone.
func ReadFiles(path string) (*games.Map, error) {
	stem := path
	if ext := filepath.Ext(path); strings.EqualFold(ext, ".resources") || strings.EqualFold(ext, ".aseprite") {
		stem = strings.TrimSuffix(path, ext)
	}
	resources, err := readAtMost(stem+".resources", MaxResourceBytes)
	if err != nil {
		return nil, err
	}
	aseprite, err := readAtMost(stem+".aseprite", MaxAsepriteBytes)
	if err != nil {
		return nil, err
	}
	packed := Pack(filepath.Base(stem), resources, aseprite)
	if _, err := Load(packed); err != nil {
		return nil, err
	}
	return packed, nil
}

// readAtMost stops one byte past the limit, which is enough for Parse to refuse the file.
func readAtMost(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("a map is a .resources and an .aseprite file of one name: %w", err)
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit+1))
}

// maxCached bounds the memory that replays on many different maps can hold.
const maxCached = 4

type cached struct {
	hash  string
	parse func() (*Map, error)
}

var cache struct {
	sync.Mutex
	recent []cached // the latest used is first
}

// Load parses a packed map, or returns the Map that its hash gave before.
func Load(packed *games.Map) (*Map, error) {
	if packed == nil || len(packed.Data) == 0 {
		return nil, errors.New("the map's files are missing")
	}
	m, err := lookUp(packed)()
	if err != nil {
		return nil, fmt.Errorf("map %.64q: %w", packed.Name, err)
	}
	return m, nil
}

func lookUp(packed *games.Map) func() (*Map, error) {
	cache.Lock()
	defer cache.Unlock()
	var entry cached
	if i := slices.IndexFunc(cache.recent, func(c cached) bool { return c.hash == packed.Hash }); i >= 0 {
		entry = cache.recent[i]
		cache.recent = slices.Delete(cache.recent, i, i+1)
	} else {
		entry = cached{packed.Hash, sync.OnceValues(func() (*Map, error) { return unpack(packed.Data) })}
	}
	cache.recent = slices.Insert(cache.recent[:min(len(cache.recent), maxCached-1)], 0, entry)
	return entry.parse
}

func unpack(data []byte) (*Map, error) {
	rest, ok := bytes.CutPrefix(data, []byte(packMagic))
	if !ok || len(rest) < 4 || u32(rest) > len(rest)-4 {
		return nil, errors.New("not a Crewrift map")
	}
	return Parse(rest[4:4+u32(rest)], rest[4+u32(rest):])
}
