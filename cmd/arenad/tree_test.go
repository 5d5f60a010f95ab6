package main

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/games/botstrikes/tree/treetest"
	"github.com/arenad/arenad/internal/testkit/testenv"
)

func treeText(root string) string {
	return treetest.Header + "{\nconfig = \"house/config.kv3\"\nroot = " + root + "\n}"
}

// saveTree writes a tree file as an editor does: whole, or not at all.
func saveTree(t *testing.T, path, root string) string {
	if err := os.WriteFile(path+".new", []byte(treeText(root)), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(path+".new", path); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestCheckTakesEachKindOfFileForWhatItIs(t *testing.T) {
	t.Parallel()
	const negated = `{ type = "decorator_succeed" negated = 1 child = `
	const header = "<!-- kv3 encoding:text:version{e21c7f3c-8a33-41c5-9977-a76d3a32aa0d} " +
		"format:generic:version{7412167c-06e9-4698-aff2-e63eb59037e7} -->\n"
	for want, text := range map[string]string{
		"a module of 1 node in 1 file, 0 warnings": `{ type = "action_move_to" destination = "FromTheTree" }`,
		"unknown node type":                        `{ type = "action_jmup" }`,
		"includes itself":                          `{ type = "subtree" file = "part.kv3" name = "again" }`,
		"ok, a config, 1 warning":                  `{ default = { aim_spede = 1 } }`,
		"this file is not a tree":                  `{ colour = 1 }`,

		"action_jump under it": negated + `{ type = "sequencer" children = [ { type = "action_jump" } ] } }`,
		"0 warnings":           negated + `{ type = "action_set_value_float" key = "A" value = 1 } }`,
	} {
		file := filepath.Join(t.TempDir(), "part.kv3")
		must(0, os.WriteFile(file, []byte(header+text), 0o600))
		out, status := run(arenadCommand(t, "tree", "check", file))
		if !strings.Contains(out, want) || (status == 0) != strings.Contains(out, ": ok, ") {
			t.Errorf("%s: status %d, want %q in:\n%s", text, status, want, out)
		}
	}
}

func TestTreeCheck(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if out, status := run(arenadCommand(t, "tree", "init", dir)); status != 0 {
		t.Fatal(out)
	}
	file := func(name, root string) string { return saveTree(t, filepath.Join(dir, name), treetest.N(root)) }
	far := file("far.kv3", `action_move_to destination = "-9000 0 0"`)
	cheat := file("cheat.kv3", "action_commit_suicide")
	for _, c := range []struct {
		args   []string
		status int
		want   string
	}{
		{[]string{"--strict", filepath.Join(dir, "house/bomb.kv3")}, 0, "bomb.kv3: ok, "},
		{[]string{"--root", dir, "house/config.kv3"}, 0, "house/config.kv3: ok, a config"},
		{[]string{far, file("typo.kv3", "action_jmp")}, 1,
			`typo.kv3:3:17: error: unknown node type "action_jmp" (did you mean "action_jump"?)`},
		{[]string{far}, 0, "off the walkable floor"},
		{[]string{"--strict", far}, 1, "1 warning"},
		{[]string{cheat}, 0, "is a cheat"},
		{[]string{"--rated", cheat}, 1, "refused in rated play"},
	} {
		out, status := run(arenadCommand(t, append([]string{"tree", "check"}, c.args...)...))
		if status != c.status || !strings.Contains(out, c.want) {
			t.Errorf("%v: status %d\n%s", c.args, status, out)
		}
	}
}

func TestTreeCheckPassesValvesTrees(t *testing.T) {
	t.Parallel()
	root := testenv.Corpus(t, "behavior-trees/official")
	out, status := run(arenadCommand(t, "tree", "check", "--rated", "--root", root,
		"scripts/ai/deathmatch/bt_default.kv3", "scripts/ai/armsrace/bt_default.kv3"))
	if status != 0 || strings.Count(out, ": warning: ") != 4 ||
		!strings.Contains(out, `"NearestThreatMemory" is read but never written`) {
		t.Errorf("status %d\n%s", status, out)
	}
}

func TestTreeTrace(t *testing.T) {
	t.Parallel()
	out, status := run(arenadCommand(t, "tree", "trace", "house/first.kv3", "--seconds=20"))
	for _, want := range []string{
		"[AI BT]: Loaded behavior tree 'house/first.kv3'",
		`failed  condition_is_empty input="Enemy" negated=1: it is true, and negated (Enemy is empty)`,
		`ran     action_move_to destination="site_a"  [house/first.kv3:`, "ran     action_attack",
		"key     Enemy = [seat ",
	} {
		if status != 0 || !strings.Contains(out, want) {
			t.Fatalf("status %d, and no %s in\n%.2000s", status, want, out)
		}
	}
	out, _ = run(arenadCommand(t, "tree", "trace", "house/bomb.kv3", "--json", "--seat=1", "--from=7", "--seconds=8"))
	lines := strings.Split(strings.TrimSpace(out), "\n")
	holds(t, gjson.Parse(lines[0]), "tick", "448", "blackboard.TeamName", `"\"CT\""`)
	if len(lines) != 64 {
		t.Errorf("%d lines for a second", len(lines))
	}
}

func TestHostReloadsASavedTree(t *testing.T) {
	t.Parallel()
	// Each life is short, so that a new version is soon taken up.
	life := func(target string) string {
		return treetest.N("sequencer", treetest.N("decorator_succeed",
			treetest.N("action_move_to destination = "+target)), treetest.N("action_commit_suicide"))
	}
	path := saveTree(t, filepath.Join(t.TempDir(), "bt.kv3"), life("first_target"))
	var output transcript
	cmd := arenadCommand(t, "host", "botstrikes", "--listen=127.0.0.1:0", "--tokens", t.TempDir(),
		"--ai-players=0", "--house=1",
		"--mode=ffa", "--seconds=9999", "--rate=1000", "--sandbox", "--skill=ELITE", "--tree", path)
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	await := func(message string) {
		eventually(t, message, func() bool { return strings.Contains(output.String(), "[AI BT]: "+message) })
	}
	await("Loaded behavior tree 'bt.kv3'")
	await("Blackboard entry 'first_target' does not exist nor it is a valid entity name")
	saveTree(t, path, "{")
	await("Failed to load behavior tree")
	saveTree(t, path, life("second_target"))
	await("Blackboard entry 'second_target' does not exist")
}

func TestServeRefusesABadTreeOrSkill(t *testing.T) {
	t.Parallel()
	cheat := saveTree(t, filepath.Join(t.TempDir(), "bt.kv3"), treetest.N("action_commit_suicide"))
	for flag, want := range map[string]string{
		"--tree=" + cheat: "bt.kv3:3:8: error: action_commit_suicide is a cheat",
		"--skill=elit":    `did you mean "elite"`,
	} {
		out, status := run(arenadCommand(t, append([]string{"serve", "--data", t.TempDir(), flag}, freePorts...)...))
		if status == 0 || !strings.Contains(out, want) {
			t.Errorf("%s: status %d\n%s", flag, status, out)
		}
	}
}

func TestASubmittedTreePlaysOnTheLadder(t *testing.T) {
	t.Parallel()
	d := serve(t, "--botstrikes-rounds=1", "--stored-cpu=1", "--stored-rest=1h", "--skill=fair")
	ada := newUser(t, "ada")
	say := func(root string, wantStatus int, want string, command ...string) {
		t.Helper()
		var bundle bytes.Buffer
		archive := zip.NewWriter(&bundle)
		must(must(archive.Create("mine/bt.kv3")).Write([]byte(treeText(root))))
		_ = archive.Close()
		cmd := ada.ssh(d, append([]string{"tree"}, command...)...)
		cmd.Stdin = &bundle
		if out, status := run(cmd); status != wantStatus || !strings.Contains(out, want) {
			t.Fatalf("%v: status %d\n%s", command, status, out)
		}
	}
	hunt := treetest.N(`subtree name = Hunt file = "house/hunt.kv3"`)
	say("", 0, "You have no tree", "list")
	say(hunt, 0, "Stored version 1 (bt.kv3 at skill normal)", "submit")
	say(treetest.N("action_teleport destination = site_a"), 1,
		"bt.kv3:3:8: error: action_teleport is a cheat", "submit")
	say(hunt, 0, "version 2 (bt.kv3 at skill hard)", "replace", "--skill", "hard")
	eventually(t, "a rated match", func() bool { return d.get("/api/leaderboard?game=botstrikes").Get("#").Int() > 0 })
	checkOnlyOwnerSeesTreeThink(t, d, ada)
	say("", 0, "bt.kv3 at skill hard", "list")
	say("", 0, "Withdrawn", "withdraw")
	say("", 1, "you have no tree", "withdraw")
}
