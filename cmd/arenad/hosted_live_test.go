package main

import "testing"

// challengeHosted returns once a match against a hosted bot is ticking.
func challengeHosted(rival *bot, owner string) (matchID string) {
	rival.send("joinLounge")
	for !rival.await("lounge").Get(`roster.#(id=="hosted:` + owner + `")`).Exists() {
	}
	matchID = rival.send("challenge", "targetId", "hosted:"+owner).await("matchStart").Get("mid").Str
	rival.await("state")
	return matchID
}

func TestAHostedBotPlaysOnANodeThatDoesNotLead(t *testing.T) {
	t.Parallel()
	f := newFarm(t, 2, "--stored-cpu=0")
	leader, other := f.nodes[0], f.nodes[1]
	ann := newUser(t, "ann")
	says(t, ann.submit(leader, idleModule("far away", false), "--no-wait"), true, "version 1")
	rival := newUser(t, "bob").play(other)
	id := challengeHosted(rival, "ann")
	if host := f.hostOf(id); host != 1 {
		t.Errorf("node %d is the host", host)
	}
	rival.send("leave")
	eventually(t, "the log", func() bool {
		_, status := run(ann.ssh(leader, "hosted", "log", id))
		return status == 0
	})
	holds(t, leader.get("/api/matches/"+id), `players.#(name=="ann").version`, "1", `players.#(name=="ann").won`, "1")
	leader.admin("", "audit")
}

func TestAPersonChallengesAHostedBotFromATerminal(t *testing.T) {
	t.Parallel()
	d := serve(t, "--stored-rest=1h")
	says(t, newUser(t, "robot").submit(d, idleModule("", false), "--no-wait", "--pick=zang"), true, "version 1")
	p, _ := newUser(t, "root").terminal(d)
	p.press("", "PRESS ENTER").press("\r", "CHOOSE YOUR HANDLE").press("Ann\r", "QUICK MATCH")
	p.press("s\r", "robot")
	p.press("", "bot hosted").press("\r", "ZANG robot")
}
