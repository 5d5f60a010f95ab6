package main

import (
	"encoding/hex"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/games/botstrikes/wire"
)

// withWire evaluates an expression that may use the viewer's codec, as wire.
func (b tab) withWire(format string, args ...any) string {
	return b.value(`import("/static/games/botstrikes/wire.js").then((wire) => ` + fmt.Sprintf(format, args...) + `)`)
}

// hold keeps a letter key down until a JavaScript expression is true.
func (b tab) hold(letter, until string) tab {
	b.t.Helper()
	must(chromedp.Call(b.ctx, input.DispatchKeyEvent,
		input.DispatchKeyEventParams{Type: "keyDown", Code: "Key" + letter}))
	b.until("%s", until)
	must(chromedp.Call(b.ctx, input.DispatchKeyEvent,
		input.DispatchKeyEventParams{Type: "keyUp", Code: "Key" + letter}))
	return b
}

func TestAPersonPlaysBotStrikesAndLooksIntoABotInTheReplay(t *testing.T) {
	t.Parallel()
	// The window is small because WebGL runs in software.
	ann := newTab(t, chromedp.Flag("enable-unsafe-swiftshader", true), chromedp.WindowSize(500, 400))
	d := serve(t, "--grace=botstrikes=1m")
	ann.enterLounge(d, "?game=botstrikes")
	checkDecoder(t, ann)
	checkEncoder(t, ann)

	ann.withWire(`import("/static/games/botstrikes/viewer.js").then(({ Viewer: { prototype } }) => {
		const { receive } = prototype;
		prototype.receive = function (message) {
			if (message[0] == wire.Message.snapshot) window.told = wire.decodeSnapshot(message);
			receive.call(this, message);
		};
	})`)
	ann.click(`[data-game="botstrikes"] [data-challenge]`).shows(".vitals", "100").shows(".score-bar", "Round")
	seat := ann.value("told.seat")
	ann.click(".take-mouse").until("document.pointerLockElement")
	ann.hold("W", "Math.hypot(...told.player.velocity) > 1").hold("F", "told.player.rifle.magazine < 30")
	ann.press("2").shows(".arms .held", "Pistol")
	const typing = `document.activeElement.matches(".talk input")`
	ann.until("(document.exitPointerLock(), !document.pointerLockElement)") // or Escape would only free the mouse
	ann.hold("T", typing).press("rush <b>B</b> é" + kb.Escape)
	ann.hold("Y", typing).until(`document.activeElement.value == ""`).press(kb.Escape)
	ann.hold("T", typing).press("\r").shows(".talk li", "rush <b>B</b> é").says(".talk form", "", "")
	ann.do(chromedp.Reload()).shows(".talk li", "rush <b>B</b> é")
	ann.click("#leave").click(`[value="leave"]`).click("#watch-replay").shows("#events", "rush <b>B</b> é")
	ann.shows("table", "loss").until(`!document.querySelector(".tag.draw")`)
	ann.shows("#events", "leaves, and a house bot plays on")
	names := ann.value(`import("/static/lib/replay-events.js").then(({ seatsOverTime }) => [9, 10].map(seatsOverTime(
		[{ name: "Ann" }], [{ tick: 9, type: "seat_replaced", data: { seat: 0 } }])).map(([{ name }]) => name))`)
	if names != "Ann,Bot for Ann" {
		t.Errorf("a seat before and after its player left is called %s", names)
	}

	ann.click(`[name="toggle"]`).shows("output", "tick").choose(`[name="seek"]`, "440").shows("output", "tick 440")
	ann.click(`.squad:last-child button:last-child`).shows(".mind", "house/bomb.kv3").shows(".mind", "action_")
	ann.press("v").until(`/^#tick=440&seat=-2&view=close&follow=\d$/.test(location.hash)`).do(chromedp.Reload())
	ann.shows(`[data-view="close"] .mind`, "action_").shows("tr .swatch", "")
	ann.value(`location.hash = "#tick=430&view=map&follow=2"`)
	ann.shows(`[data-view="map"] .roster [aria-pressed="true"] .seat`, "3").shows("output", "tick 430")
	ann.choose(`[name="seat"]`, seat).shows(`[data-view="eyes"] .vitals`, "100").shows(".radar", "")
}

// checkDecoder has the browser decode what Go encodes, for every valid snapshot among the vectors.
func checkDecoder(t *testing.T, b tab) {
	vectors := gjson.ParseBytes(must(os.ReadFile("../../games/botstrikes/wire/testdata/vectors.json")))
	var snapshots []wire.Snapshot
	var messages [][]byte
	for _, vector := range vectors.Get(`[examples,accept].@flatten.#(kind=="snapshot")#.hex`).Array() {
		var s wire.Snapshot
		must(0, s.Decode(must(hex.DecodeString(vector.Str))))
		snapshots, messages = append(snapshots, s), append(messages, s.Append(nil))
	}
	decoded := gjson.Parse(b.withWire(`JSON.stringify(%s.map((bytes) => wire.decodeSnapshot(Uint8Array.from(bytes))))`,
		strings.ReplaceAll(fmt.Sprint(messages), " ", ","))).Array()
	if len(decoded) != len(snapshots) || len(decoded) == 0 {
		t.Fatalf("the browser decoded %d of %d snapshots", len(decoded), len(snapshots))
	}
	for i, s := range snapshots {
		agree(t, fmt.Sprint("snapshot ", i), decoded[i], reflect.ValueOf(s))
		holds(t, decoded[i], "remotes.#", fmt.Sprint(s.RemoteCount), "events.#", fmt.Sprint(s.EventCount),
			"teammates.#", fmt.Sprint(s.TeammateCount))
	}
}

// agree compares what JavaScript decoded with the Go fields of the same names.
func agree(t *testing.T, path string, got gjson.Result, want reflect.Value) {
	switch {
	case !want.IsValid():
		t.Errorf("Go has no %s", path)
	case got.IsObject():
		for name, value := range got.Map() {
			agree(t, path+"."+name, value, want.FieldByNameFunc(func(field string) bool {
				return strings.EqualFold(field, name)
			}))
		}
	case got.IsArray():
		item := want.Index
		if want.Kind() == reflect.Struct { // a vector
			item = want.Field
		}
		for i, value := range got.Array() {
			agree(t, fmt.Sprint(path, ".", i), value, item(i))
		}
	case got.Type == gjson.Null && want.IsZero():
	case got.IsBool() && got.Bool() == want.Bool():
	case got.Type == gjson.Number && got.Num == want.Convert(reflect.TypeFor[float64]()).Float():
	default:
		t.Errorf("%s is %s in the browser and %v in Go", path, got.Raw, want)
	}
}

func checkEncoder(t *testing.T, b tab) {
	commands := wire.Commands{SnapshotAck: 70_001}
	commands.Push(wire.UserCmd{
		Sequence: 9, Buttons: wire.Left | wire.Fire | wire.Use, Yaw: wire.YawOf(-450), Pitch: wire.PitchOf(-30),
		Weapon: wire.Knife, ViewTick: 70_000 - 1<<16, ViewFraction: 64,
	})
	say := wire.ChatSay{Scope: wire.ScopeAll, Text: []byte("é")}
	got := b.withWire(`[...wire.encodeCommand(70001, {
		sequence: 9, buttons: wire.Button.left | wire.Button.fire | wire.Button.use,
		yaw: -2.5 * Math.PI, pitch: -Math.PI / 6,
		weapon: wire.Weapon.knife, viewTime: 70000.25,
	}), ...wire.encodeChat(wire.Scope.all, "é")].map((byte) => byte.toString(16).padStart(2, "0")).join("")`)
	if want := hex.EncodeToString(say.Append(commands.Append(nil))); got != want {
		t.Errorf("the browser encodes %s, and Go %s", got, want)
	}
}
