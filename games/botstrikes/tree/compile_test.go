package tree_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/arenad/arenad/games/botstrikes/tree/treetest"
)

func include(file string) string { return n(fmt.Sprintf("subtree name = S file = %q", file)) }

// doubling is modules that each include the next one twice.
func doubling(levels int, leaf string) (files []string) {
	for i := range levels {
		next := include(fmt.Sprint(i+1, ".kv3"))
		files = append(files, fmt.Sprint(i, ".kv3"), n("parallel", next, next))
	}
	return append(files, fmt.Sprint(levels, ".kv3"), leaf)
}

func nested(depth int, inner string) string {
	return strings.Repeat("{ type = decorator_repeat child = ", depth) + inner + strings.Repeat("}", depth)
}

func TestDiagnostics(t *testing.T) {
	for want, bundle := range map[string][]string{
		`error: unknown node type "sequence" (did you mean "sequencer"?)`: {n("sequence")},
		`warning: action_wait has no key "wait_tim_min" (did you mean "wait_time_min"?)`: {n(
			"action_wait wait_tim_min = 1")},
		`warning: decorator_repeat has no key "children" (did you mean "child"?)`: {n(
			"decorator_repeat children = []")},
		`error: decorator_memory needs the key "output"`: {n(
			"decorator_memory input = A")},
		`error: a node is a table with a "type"`: {n("selector",
			"{ input = 1 }")},
		`error: "children" takes an array, not a table`: {"{ type = selector " +
			"children = {} }"},
		`error: "chance" takes a number, not a string`: {n(
			"decorator_maybe chance = half")},
		`error: "chance" takes a finite number`: {n(
			"decorator_maybe chance = nan")},
		`error: "SET" is not a value of "operation_type"`: {n(
			"decorator_tag_entity input = A output = B operation_type = SET")},
		`error: unsupported type for subtree parameter: a decimal number`: {n(
			`subtree name = S file = f params = [{ key = A value = 1.5 }]`)},
		`error: unsupported type for subtree parameter: a boolean`: {n(
			`subtree name = S file = f params = [{ key = A value = true }]`)},
		`warning: this names the blackboard key "CT"; the literal text is written "'CT'"`: {n(
			`condition_is_equal source = RoundNumber destination = 'CT'`)},
		`warning: unknown cvar "@mp_tree" reads as 0 (did you mean "mp_three"?)`: {n(
			`action_wait wait_time_min = "@mp_tree"`)},
		`"Enemys" is read but never written, so it is always empty (did you mean "Enemies"?)`: {n(
			"decorator_feed output = Enemies", n("condition_is_empty input = Enemys"))},
		`"M" is read but never written, so it is always empty; it is written in another`: {n(
			"decorator_memory input = M output = M output_domain = AllBots")},
		`warning: the key "roundnumber" belongs to the game`: {n(
			"decorator_random_int output = roundnumber")},
		`warning: decorator_maybe succeeds on a miss too`: {n("selector",
			n("decorator_maybe"), probe("a"))},
		`note: action_cheat: the game has no magic`: {n("action_cheat")},
		`error: this file is a config (a table with "default"), but a tree`: {"",
			"tree.kv3", "{ default = {} }"},
		`error: this file is a tree (a table with "config" and "root"), but a module`: {include("t.kv3"),
			"t.kv3", "{ config = c root = {} }"},
		`error: this file is a module (a table with "type"), but a config`: {probe("a"),
			"config.kv3", probe("a")},
		`error: a tree file needs the key "config"`: {"",
			"tree.kv3", "{ root = {} }"},
		`cannot read atack.kv3: there is no "atack.kv3" (did you mean "attack.kv3"?)`: {include("atack.kv3"),
			"attack.kv3", probe("a")},
		`error: the path "a/../b.kv3" has ".."`:    {include("a/../b.kv3")},
		`error: the path "/etc/b.kv3" is absolute`: {include("/etc/b.kv3")},
		`error: the path "C:\\b.kv3" is absolute`:  {include(`C:\b.kv3`)},
		"error: A.kv3 includes itself\n\tincluded from a.kv3:1:65\n\tincluded from tree.kv3": {include("a.kv3"),
			"a.kv3", include("b.kv3"), "b.kv3", include("A.kv3")},
		"a.kv3:2:3: error: expected a value, found '}'\n\tincluded from tree.kv3:1:96": {include("a.kv3"),
			"a.kv3", "{ type =\n  }"},
		`error: the tree has more than 20000 nodes`: append(
			[]string{include("0.kv3")}, doubling(60, probe("a"))...),
		`error: the tree has more than 200000 values`: append([]string{include("0.kv3")},
			doubling(9, n("decorator_feed tagged_entities_to_expire = ["+strings.Repeat("a,", 999)+"]"))...),
		`error: nodes are nested more than 256 deep`: {nested(200,
			include("a.kv3")), "a.kv3", nested(200, probe("a"))},
	} {
		compiled, _, diagnostics := library.Compile(treetest.Bundle(bundle[0], bundle[1:]...), "tree.kv3")
		got := fmt.Sprint(diagnostics)
		if !strings.Contains(got, want) || (compiled == nil) != strings.Contains(got, "error:") {
			t.Errorf("got %.300s\nwant %s", got, want)
		}
	}
}

func TestKeysAndTypesIgnoreCase(t *testing.T) {
	one(t, `{ TYPE = "Sequencer" Children = [{ Type = ACTION_PROBE NAME = a }] }`).expect("a")
}

func TestRatedPlayRefusesACheatByItsPlace(t *testing.T) {
	if err := one(t, probe("a")).Tree().CheckRated(); err != nil {
		t.Error(err)
	}
	err := one(t, include("a.kv3"), "a.kv3", "\n"+n("action_cheat")).Tree().CheckRated()
	if err == nil || !strings.HasPrefix(err.Error(), "a.kv3:2:1: error: action_cheat is a cheat") {
		t.Error(err)
	}
}

func TestPlacesAreWhatOnlyTheMapCanCheck(t *testing.T) {
	barrier := func(location string) string {
		return n(`decorator_set_barrier input_name = "'B'" input_location = ` + location)
	}
	r := one(t, n(
		`subtree name = S file = "a.kv3" params = [{ key = Goal value = "site" }, { key = Other value = "text" }]`),
		"a.kv3", n("sequencer", barrier(`"1 2 3"`), barrier("Goal"), barrier("tower")))
	var places []string
	for _, place := range r.Tree().Places {
		places = append(places, fmt.Sprint(place.Word.Text, " ", place.Floor))
	}
	if got := strings.Join(places, ", "); got != "1 2 3 true, site true, tower true" {
		t.Error(got)
	}
}

func BenchmarkCompile(b *testing.B) {
	for _, levels := range []int{4, 11} {
		bundle := treetest.Bundle(include("0.kv3"),
			doubling(levels, n("decorator_feed output = A", n("condition_is_empty input = A", probe("a"))))...)
		b.Run(fmt.Sprint(6<<levels, " nodes"), func(b *testing.B) {
			for b.Loop() {
				if compiled, _, diagnostics := library.Compile(bundle, "tree.kv3"); compiled == nil {
					b.Fatal(diagnostics)
				}
			}
		})
	}
}
