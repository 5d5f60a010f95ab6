package buildinfo

import (
	"runtime/debug"
	"testing"
)

func TestEachWayOfBuildingNamesItsCommit(t *testing.T) {
	const commit, other = "0123456789abcdef0123456789abcdef01234567", "ffffffffffffffffffffffffffffffffffffffff"
	checkout := func(commit, modified string) []debug.BuildSetting {
		return []debug.BuildSetting{{Key: "vcs.revision", Value: commit}, {Key: "vcs.modified", Value: modified}}
	}
	for name, c := range map[string]struct {
		archived, version string
		settings          []debug.BuildSetting
		want              string
		digits            int
	}{
		"go run": {"$", "(devel)", nil, "e@unknown", 0},
		"a clean checkout": {"$", "v0.0.0-20270102030405-0123456789ab", checkout(commit, "false"),
			"e@0123456789ab", 40},
		"a changed checkout": {"$", "v0.0.0-20270102030405-0123456789ab+dirty", checkout(commit, "true"),
			"e@0123456789ab+dirty", 40},
		"a module":               {"$", "v0.0.0-20270102030405-0123456789ab", nil, "e@0123456789ab", 12},
		"a module after a tag":   {"$", "v1.2.4-0.20270102030405-0123456789ab", nil, "e@0123456789ab", 12},
		"an archive":             {commit, "(devel)", nil, "e@0123456789ab", 40},
		"an archive in a folder": {commit, "(devel)", checkout(other, "true"), "e@0123456789ab", 40},
	} {
		build := identify(c.archived, &debug.BuildInfo{Main: debug.Module{Version: c.version}, Settings: c.settings})
		if got := build.Label("e"); got != c.want || build.Commit != nil && len(*build.Commit) != c.digits {
			t.Errorf("%s: got %s, want %s with %d digits", name, got, c.want, c.digits)
		}
	}
}
