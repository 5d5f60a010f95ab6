// Package treetest writes small trees for tests.
package treetest

import (
	"strings"
	"testing/fstest"

	"github.com/arenad/arenad/games/botstrikes/tree"
)

// Header is the first line of a KV3 file.
const Header = "<!-- kv3 encoding:text:version{0} format:generic:version{0} --> "

// N writes a node from its type and keys, such as `action_wait wait_time_min = 1`, and its children.
func N(typeAndKeys string, children ...string) string {
	name, keys, _ := strings.Cut(typeAndKeys, " ")
	switch {
	case !strings.Contains(name, "_") && name != "subtree":
		keys += " children = [" + strings.Join(children, ", ") + "]"
	case len(children) > 0:
		keys += " child = " + children[0]
	}
	return "{ type = " + name + " " + keys + " }"
}

// Bundle holds tree.kv3 with this root, an empty config.kv3, and further files as pairs of a name
// and a text, which may replace those two.
func Bundle(root string, more ...string) tree.Source {
	files := fstest.MapFS{}
	more = append([]string{"tree.kv3", `{ config = "config.kv3" root = ` + root + " }", "config.kv3",
		"{ default = {} }"}, more...)
	for i := 0; i < len(more); i += 2 {
		files[more[i]] = &fstest.MapFile{Data: []byte(Header + more[i+1])}
	}
	return tree.FromFS(files)
}
