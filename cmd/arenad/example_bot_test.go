package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/arenad/arenad/internal/testkit/testenv"
)

func TestTheExampleBotTakesChallengeAfterChallengeInTheLounge(t *testing.T) {
	t.Parallel()
	d := serve(t)
	// This ssh leaves the user's own known_hosts alone.
	dir := t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\nexec %q -F /dev/null -oUserKnownHostsFile=/dev/null \"$@\"\n",
		testenv.Program(t, "ssh"))
	must(0, os.WriteFile(filepath.Join(dir, "ssh"), []byte(script), 0o700))
	example := exec.CommandContext(t.Context(), testenv.Program(t, "python3"), "../../examples/sshfighter/bot.py",
		"--lounge", "--identity", newUser(t, "example").key, "ssh://example@127.0.0.1:"+d.port("ssh"))
	example.Env = append(os.Environ(), "PATH="+dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
	must(0, example.Start())
	t.Cleanup(func() { _ = example.Wait() })

	ann := newUser(t, "ann").play(d)
	for range 2 {
		ann.send("joinLounge")
		var id string
		for id == "" {
			id = ann.await("lounge").Get(`roster.#(name=="example").id`).Str
		}
		holds(t, ann.send("challenge", "targetId", id).await("matchStart"), "oppName", `"example"`)
		ann.send("leave").await("left")
	}
}
