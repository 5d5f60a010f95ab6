package main

import (
	"os"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// says waits for the box of a match's chat to hold a text, and for its note to hold another.
func (b tab) says(box, draft, note string) tab {
	b.t.Helper()
	return b.until(`(box => box.querySelector("input").value == %q && box.querySelector(".chat-note").textContent`+
		`.includes(%q))(document.querySelector(%q))`, draft, note, box)
}

func TestANewcomerIsGuidedTalksAndVotesAtAPrivateTable(t *testing.T) {
	t.Parallel()
	b := newTab(t)
	table := hostCrewrift(t, nil, "--house=7", `--config={"startWaitTicks": 1, "roleRevealTicks": 0, `+
		`"gameInfoTicks": 24, "voteResultTicks": 1, `+
		`"killCooldownTicks": 5000, "messageCooldownTicks": 1, "fastMode": false, "slots": [{"role": "crew"}]}`)
	link := newBadLink(t, table.address)
	b.open(link.url("/client/player")).click("#name").press("Ann\r")
	b.shows(".self", "redcrew").shows(".tasks", "8 left").shows(".next", "your task in").shows(".clock", "6:")
	// Players start in a ring around the button, and the first seat is on its right.
	eventually(t, "a meeting", func() bool {
		return b.press(kb.ArrowLeft+"z").value(`document.querySelector("#stage").dataset.phase`) != "play"
	})

	const saidTwice = `[...document.querySelectorAll(".chat li")].filter((e) => e.textContent == "redit's <blue>")` +
		`.length == 2`
	b.shows(".clock", "to vote").click("#meeting-chat").press("it’s <blué>")
	b.says(".chat", "it’s <blué>", "Will be sent as: it's <blue>").press("\r").says(".chat", "", "")
	b.click("#meeting-chat").press("it's <blue>\r").until(saidTwice)

	link.delay.Store(int64(100 * time.Millisecond))
	b.click(`.choices [value="pink"]`).shows(".next", "You voted for pink")
	link.delay.Store(0)
	b.shows(".next", "your task in").click("#meeting-chat").press("wait\r").says(".chat", "wait", "opens in meetings")

	b.open(link.url("/client/global")).draws().until(`document.querySelector("canvas").width > 1000`)
}

func TestASeatIsToldItsRoleAndASpectatorIsNot(t *testing.T) {
	t.Parallel()
	ann := newTab(t)
	rules := t.TempDir() + "/rules.json"
	must(0, os.WriteFile(rules, []byte(`{"startWaitTicks": 0, "roleRevealTicks": 5000, "gameInfoTicks": 1}`), 0o600))
	d := serve(t, "--crewrift-rules="+rules)
	ann.enterLounge(d, "?game=crewrift").click(`[data-game="crewrift"] [data-challenge="house:easy"]`)
	ann.shows(".self .tag", "").until(`!document.querySelector(".reworded").textContent`)
	role := ann.value(`document.querySelector(".self").textContent`)
	ann.do(chromedp.Reload()).shows(".self", role)

	id := ann.value(`new URL(location).searchParams.get("match")`)
	ann.open(d.url("/matches/"+id)).shows(".reworded", "Who are the imposters?").shows(".self", "You are watching")
}

func TestAPageThatMissedTheInfoScreenHasTheClock(t *testing.T) {
	t.Parallel()
	ann := newTab(t)
	rules := t.TempDir() + "/rules.json"
	// With no wait at the start there is no such screen.
	must(0, os.WriteFile(rules, []byte(`{"startWaitTicks": 0, "roleRevealTicks": 1}`), 0o600))
	d := serve(t, "--crewrift-rules="+rules, "--crewrift-length=9m")
	ann.enterLounge(d, "?game=crewrift").click(`[data-game="crewrift"] [data-challenge="house:easy"]`)
	ann.shows(".clock", "8:")
}
