package main

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// probe keeps, in window.seen, what the shooter's viewer is told and shows. It draws no 3D picture, which WebGL in
// software makes far slower than any player's.
const probe = `Promise.all(["first-person", "prediction", "timeline"].map((name) =>
	import("/static/games/botstrikes/" + name + ".js"))).then(([{ FirstPerson }, { Prediction }, { Timeline }]) => {
	const seen = (window.seen = { corrections: [], paces: [], speeds: [] });
	const { reconcile } = Prediction.prototype, { advance } = Timeline.prototype;
	FirstPerson.prototype.draw = (pen, sight, viewpoint) => {
		Object.assign(seen, { sight, viewpoint });
		seen.onFrame?.();
	};
	Prediction.prototype.reconcile = function (message, snapshot) {
		seen.told = snapshot;
		seen.speeds.push(Math.hypot(...snapshot.player.velocity));
		seen.corrections.push(reconcile.call(this, message, snapshot));
	};
	Timeline.prototype.advance = function (seconds) {
		const before = this.now;
		advance.call(this, seconds);
		seen.paces.push((this.now - before) / 64 / seconds);
	};
	window.key = (code, down) => document.body.dispatchEvent(
		new KeyboardEvent(down ? "keydown" : "keyup", { code, bubbles: true }));
	window.nextFrame = () => new Promise((resolve) => (seen.onFrame = resolve));
	window.percent = (list, holds) => (100 * list.filter(holds).length) / list.length;
})`

const roundIsLive = "seen.sight.timeline.predicted && seen.told.round.phase == 3"

func playShooter(t testing.TB) (tab, *badLink) {
	ann := newTab(t, chromedp.Flag("enable-unsafe-swiftshader", true), chromedp.WindowSize(500, 400))
	d := serve(t, "--grace=botstrikes=1m")
	link := newBadLink(t, d.address("http"))
	ann.open(link.url("/lounge?game=botstrikes")).shows(loungeOpen, "").value(probe)
	return ann.click(`[data-game="botstrikes"] [data-challenge]`).until(roundIsLive), link
}

func TestAShooterMovesAndFiresBeforeTheServerHearsOfIt(t *testing.T) {
	t.Parallel()
	ann, link := playShooter(t)
	ann.value(`key("Tab", true)`)
	ann.shows(".roster", "GUEST").value(`key("Tab", false)`)

	link.delay.Store(int64(400 * time.Millisecond))
	got := ann.value(`(async () => {
		await nextFrame();
		const { eye } = seen.viewpoint, before = seen.told.player;
		key("KeyW", true), key("KeyF", true);
		const hasMoved = () => seen.viewpoint.eye.some((metres, axis) => metres != eye[axis]);
		while (!hasMoved() || seen.sight.timeline.attacks.length == 0) await nextFrame();
		const unheard = seen.told.player.position.every((metres, axis) => metres == before.position[axis]);
		key("KeyW", false), key("KeyF", false);
		return [unheard, seen.sight.snapshot.player.rifle.magazine < 30, seen.told.player.rifle.magazine];
	})()`)
	if got != "true,true,30" {
		t.Errorf("moved before the server did, fired, and rounds at the server: %s", got)
	}
	ann.until(`seen.told.player.rifle.magazine < 30 && seen.told.player.burst == 0 &&
		seen.told.player.position.every((metres, axis) =>
			Math.abs(metres - seen.sight.snapshot.player.position[axis]) < 0.001)`)

	link.delay.Store(0)
	yaw := ann.value(`(async () => {
		key("ArrowRight", true), await nextFrame(), await nextFrame(), key("ArrowRight", false), await nextFrame();
		return seen.viewpoint.yaw;
	})()`)
	ann.do(chromedp.Reload()).value(probe)
	ann.until("seen.sight.timeline.predicted && seen.viewpoint.yaw == %s", yaw)
}

// BenchmarkPrediction runs, strafes, jumps and fires for 20 s at a round trip of 100 ms, plus jitter each way.
func BenchmarkPrediction(b *testing.B) {
	for _, jitter := range []time.Duration{0, 30 * time.Millisecond, 80 * time.Millisecond, 200 * time.Millisecond} {
		b.Run(fmt.Sprint("jitter=", jitter), func(b *testing.B) {
			ann, link := playShooter(b)
			link.delay.Store(int64(50 * time.Millisecond))
			link.jitter.Store(int64(jitter))
			ann.value(`setInterval(() => ["KeyW", "KeyA", "KeyD", "Space", "KeyF", "ArrowLeft"].forEach((code) =>
				key(code, Math.random() < 0.5)), 250)`)
			time.Sleep(2 * time.Second) // the link has just changed
			ann.value("seen.corrections.length = seen.paces.length = seen.speeds.length = 0")
			time.Sleep(20 * time.Second)
			for unit, expression := range map[string]string{
				"%ticks-corrected": "percent(seen.corrections, (metres) => metres > 0.01)",
				"%frames-uneven":   "percent(seen.paces, (pace) => Math.abs(pace - 1) > 0.25)",
				"%ticks-moving":    "percent(seen.speeds, (speed) => speed > 1)",
			} {
				b.ReportMetric(must(strconv.ParseFloat(ann.value(expression), 64)), unit)
			}
		})
	}
}
