// Package buildinfo says which commit this program was built from.
package buildinfo

import (
	"runtime/debug"
	"sync"
)

// Build identifies a build. Both fields are nil when the toolchain recorded nothing, as under
// "go run".
type Build struct {
	Commit *string `json:"commit"`
	Dirty  *bool   `json:"dirty"`
}

// Get describes the running program.
var Get = sync.OnceValue(func() (build Build) {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return build
	}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			build.Commit = new(setting.Value)
		case "vcs.modified":
			build.Dirty = new(setting.Value == "true")
		}
	}
	return build
})

// Short is the first 12 characters of the commit, or nil.
func (b Build) Short() *string {
	if b.Commit == nil {
		return nil
	}
	return new((*b.Commit)[:min(12, len(*b.Commit))])
}

// Label joins an engine version and the commit, as in "sf-8@0123456789ab+dirty".
func (b Build) Label(engine string) string {
	if b.Commit == nil {
		return engine + "@unknown"
	}
	label := engine + "@" + *b.Short()
	if b.Dirty != nil && *b.Dirty {
		label += "+dirty"
	}
	return label
}
