// Package buildinfo says which commit this program was built from.
package buildinfo

import (
	"cmp"
	"regexp"
	"runtime/debug"
	"strings"
	"sync"
)

// Build identifies a build. Both fields are nil when the toolchain recorded nothing, as under
// "go run". After "go install" of a module, the commit has only its first 12 digits.
type Build struct {
	Commit *string `json:"commit"`
	Dirty  *bool   `json:"dirty"`
}

// archived is replaced with the commit by "git archive", as .gitattributes asks.
const archived = "$Format:%H$"

// pseudoVersion is how Go names an untagged commit of a module.
var pseudoVersion = regexp.MustCompile(`[-.]\d{14}-([0-9a-f]{12})$`)

// Get describes the running program.
var Get = sync.OnceValue(func() Build {
	info, _ := debug.ReadBuildInfo()
	return identify(archived, cmp.Or(info, &debug.BuildInfo{}))
})

func identify(archived string, info *debug.BuildInfo) (build Build) {
	// This comes first, because an archive may be unpacked inside some other repository.
	if !strings.HasPrefix(archived, "$") {
		return Build{Commit: &archived, Dirty: new(false)}
	}
	if found := pseudoVersion.FindStringSubmatch(info.Main.Version); found != nil {
		build = Build{Commit: &found[1], Dirty: new(false)}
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
}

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
