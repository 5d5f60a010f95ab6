package main

import (
	"math"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/device"
	"github.com/chromedp/chromedp/kb"
	"github.com/tidwall/gjson"
)

func (b tab) enterLounge(d *daemon, query string) tab {
	b.t.Helper()
	return b.open(d.url("/lounge"+query)).shows(`#lounge[data-state="open"]`, "")
}

// sees skips to a state in which the rival is doing something, and calls prod, now and then, until it is.
func (b *bot) sees(what string, prod func(), holds func(rival gjson.Result) bool) {
	b.t.Helper()
	eventually(b.t, what, func() bool {
		prod()
		for seen := 0; seen < 10 || len(b.lines) > 0; seen++ {
			if holds(b.await("state").Get("opp")) {
				return true
			}
		}
		return false
	})
}

func attacking(move string) func(gjson.Result) bool {
	return func(rival gjson.Result) bool { return rival.Get("attack").Str == move }
}

// fightToTheEnd walks up to the rival and kicks.
func (b *bot) fightToTheEnd() {
	for line := range b.lines {
		if line.Get("t").Str == "matchEnd" {
			return
		}
		gap := line.Get("opp.x").Num - line.Get("you.x").Num
		b.send("input", "moveX", gap, "kick", math.Abs(gap) < 40)
	}
}

func TestAPersonChallengesABotFromABrowserAndWatchesTheReplay(t *testing.T) {
	t.Parallel()
	ann := newTab(t)
	d := serve(t, "--grace=sshfighter=1m")
	robot := newUser(t, "robot").play(d)
	robot.send("joinLounge", "char", "ZANG").await("joinedLounge")
	robot.send("chat", "message", `<img src=x onerror="alert(1)">`)

	ann.open(d.url("/")).draws().click(".who").click("#handle").press("Ann\r").shows("#recovery", "/login?code=")
	ann.enterLounge(d, "").shows("#chat", `<img src=x onerror="alert(1)">`).click("#say input").press(
		"good luck\r").shows("#chat .mine", "good luck")
	ann.shows(`[data-challenge="house:hard"] .stakes`, " / −")
	ann.click(`.picks [title="MEN"]`).shows(".picked", "FIREBALL").click(`[aria-label="Challenge robot"]`)
	ann.shows("#challenge", "At stake: +16 for a win, -16 for a loss")
	holds(t, robot.await("challengeState"), "incoming.name", `"Ann"`, "incoming.isBot", "false")
	holds(t, robot.send("acceptChallenge").await("matchStart"), "oppCursor", "1", "oppType", `"human"`)

	ann.draws().shows("#beside", "You are MEN").do(chromedp.Reload()).draws()
	// Not the fireball, whose motion becomes the uppercut's when it is tried twice in a row.
	robot.sees("a special", func() { ann.press(kb.ArrowDown + kb.ArrowLeft + "x") }, attacking("hurricane"))
	robot.fightToTheEnd()
	ann.shows("#result", "You lose").shows("#rating", "1200 → 1184").shows("#rating", "−16")

	ann.click("#watch-replay").draws().shows("#events", "Ann: TORNADO KICK").shows("table", "1216")
	ann.click(`[name="toggle"]`).shows("output", "tick").choose(`[name="seek"]`, "300").shows("output", "tick 300")
	ann.press(".").shows("output", "tick 301").press(",,").shows("output", "tick 299").choose(`[name="seat"]`, "1")
	ann.until(`location.hash == "#tick=299&seat=1"`).do(chromedp.Reload()).shows("output", "tick 299")
	ann.choose(`[name="speed"]`, "16").value(`document.querySelector('[name="speed"]').focus()`)
	ann.press(".").shows("output", "tick 300").value(`location.hash = "#tick=50&seat=0"`)
	ann.shows("output", "tick 50").until(`document.querySelector('[name="seat"]').value == "0"`)
	ann.press(" ").until(`(s => s.value == s.max)(document.querySelector('[name="seek"]'))`)
	ann.click(`table [href="/players/Ann"]`).shows(".figures", "1184").shows(".chart", "1200").shows(".matches",
		"robot")
}

func TestAGuestOnAPhoneIsOfferedABotAndTakesAChallenge(t *testing.T) {
	t.Parallel()
	guest := newTab(t).do(chromedp.Emulate(device.Pixel2))
	d := serve(t, "--grace=sshfighter=1m")
	guest.enterLounge(d, "").tap(`[data-queue="humans"]`).shows("#offer",
		"Play a house bot").tap(`#offer [data-challenge="house:easy"]`)
	guest.shows("h1", "HOUSE-EASY").draws().tap("#leave").tap(`[value="leave"]`).shows("#result", "Guests play unrated")

	robot := newUser(t, "robot").play(d)
	guest.enterLounge(d, "")
	robot.send("joinLounge").send("challenge", "targetId", robot.await("lounge").Get("roster.0.id").Str)
	guest.shows("#challenge", "robot challenges you to SSH Fighter").tap(`[data-send="acceptChallenge"]`).draws()
	robot.sees("a touch", func() { guest.tap(".actions :nth-child(2)") }, attacking("kick"))
	// No browser can be given a real gamepad, so this one stands in where the page asks for them.
	guest.value(`navigator.getGamepads = () => [{axes: [0, 1], buttons: []}]`)
	robot.sees("the stick", func() {}, func(rival gjson.Result) bool { return rival.Get("crouching").Bool() })

	robot.send("leave")
	guest.shows("#result", "You win").tap("#again")
	guest.shows("#notice", "NO LONGER AVAILABLE")
}

func TestASpectatorWatchesAFightAndThenItsReplay(t *testing.T) {
	t.Parallel()
	b := newTab(t)
	d := serve(t)
	_, ann, _, _ := pair(t, d)
	b.open(d.url("/")).shows(".cabinet", "ann vs bob").draws().click(".live-card").shows(".seats", "bob").draws()
	ann.send("leave")
	b.shows("#transport", "").shows("main", "bob wins").draws()
	b.shows("#events", "ann leaves").shows("#events", "ends by forfeit")

	link := newBadLink(t, d.address("http"))
	b.open(link.url(b.value("location.pathname")+"#tick=0")).shows("output", "tick 0")
	link.silent.Store(true)
	b.shows(".stage-note", "Reconnecting").press(".")
	link.mend()
	b.shows("output", "tick 1")
}

// BenchmarkBrowserFrames plays a replay of each game for a second an operation, drawn in software.
func BenchmarkBrowserFrames(b *testing.B) {
	for _, game := range []string{"sshfighter", "crewrift", "botstrikes"} {
		b.Run(game, func(b *testing.B) {
			page := newTab(b, chromedp.Flag("enable-unsafe-swiftshader", true))
			viewer := startDaemon(b,
				arenadCommand(b, "replay", "view", "--no-open", recordGame(b, game, "hard", "hard")))
			page.open(regexp.MustCompile(`http://\S+`).FindString(viewer.output.String())).shows("output",
				"/").choose(`[name="seek"]`, "500")
			time.Sleep(2 * time.Second)
			page.value(`(ask => (window.spent = [], window.requestAnimationFrame = (draw) => ask((at) => {
				const start = performance.now();
				draw(at);
				spent.push(performance.now() - start);
			})))(requestAnimationFrame)`)
			for b.Loop() {
				time.Sleep(time.Second)
			}
			number := func(expression string) float64 { return must(strconv.ParseFloat(page.value(expression), 64)) }
			b.ReportMetric(number("spent.length")/b.Elapsed().Seconds(), "frames/s")
			b.ReportMetric(number("spent.reduce((a, b) => a + b, 0) / spent.length"), "script-ms/frame")
		})
	}
}
