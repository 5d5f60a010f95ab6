package screens

import (
	"image"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arenad/arenad/front/terminal"
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/scene"
)

func TestAWholeMatchItsResultAndItsReplay(t *testing.T) {
	inArena(t, func(t *testing.T, a *arena) {
		ann := a.atMenu("ann")
		bob := a.atMenu("bob")
		a.duel(ann, bob)
		cat := a.atMenu("cat").choose("Watch").sees("ann · BYU").Press(enter).sees("LIVE", "ann", "bob")
		for !ann.shows("Enter result") {
			if math.Abs(a.fighter(0).X-a.fighter(1).X) > 36 {
				ann.Press(rightKey)
			} else {
				ann.Press("e")
			}
		}
		ann.Press(enter).sees("on its way")
		bob.Press(enter).sees("KNOCKOUT", "Rating 1200 → 1184  (-16)")
		ann.sees("Rating 1200 → 1216  (+16)", "ann 1216", "http://arena.test/matches/m")
		wait(time.Second)
		cat.sees("The match is over").Press(esc, rightKey).sees("2-0").Press(enter).sees("REPLAY")

		ann.Press("r").sees("REPLAY 0:00", "R1")
		wait(2 * time.Second)
		ann.sees("REPLAY 0:02").Press(" ", rightKey, rightKey, leftKey).sees("REPLAY 0:07")
		ann.Press(up, up, up, " ").sees("x8")
		wait(5 * time.Second)
		ann.sees("R2", "● ●", "Space play").Press(esc).sees("Rating").Press(esc)
		ann.choose("Leaderboard").sees("- ann", "1216 ±1274 provisional, 1 of 10", "1216", "- bob").Press("t",
			"t").sees("Nobody is here yet")
	})
}

func TestHeldKeys(t *testing.T) {
	inArena(t, func(t *testing.T, a *arena) {
		ann := a.atMenu("ann", kitty)
		bob := a.atMenu("bob")
		a.duel(ann, bob)
		walks := func(side int) bool { return math.Abs(a.fighter(side).VX) > 1 }
		bob.Press(rightKey)
		if !walks(1) {
			t.Error("a press does not walk")
		}
		wait(holdTime + 3*tickTime)
		if walks(1) {
			t.Error("a press is held for ever, though no release will come")
		}
		for _, release := range []string{rightReleased, focusLost} {
			ann.Press(rightKey)
			wait(2 * holdTime)
			if !walks(0) {
				t.Error("a key ran out before its release")
			}
			ann.Press(release, "")
			if walks(0) {
				t.Errorf("%q does not let go", release)
			}
		}
	})
}

func TestMotionsCanBeTypedInPractice(t *testing.T) {
	keys := map[rune]string{'L': leftKey, 'R': rightKey, 'D': down, 'U': up}
	inArena(t, func(t *testing.T, a *arena) {
		p := a.atMenu("ann")
		for _, fighter := range rules.Roster[:3] { // between them they have five of the six motions
			for _, special := range fighter.Specials {
				p.choose("Practice")
				if !p.shows(fighter.Archetype) {
					p.Press(rightKey)
				}
				p.Press(enter).resize(40, 12)
				wait(countdown)
				for _, direction := range special.Motion.String() {
					p.Press(keys[direction])
				}
				p.Press(map[rules.Buttons]string{rules.PunchButton: "w", rules.KickButton: "e"}[special.Button])
				if !slices.ContainsFunc(strings.Split(p.screen.String(), "\n")[2:11], func(row string) bool {
					return strings.Contains(row, special.Name)
				}) {
					t.Errorf("%s did not make %s:\n%s", fighter.Name, special.Name, p.screen)
				}
				p.Press(esc).resize(80, 24)
			}
		}
	})
}

func TestADroppedPlayerComesBackAndAQuitterLoses(t *testing.T) {
	inArena(t, func(t *testing.T, a *arena) {
		ann := a.atMenu("ann")
		bob := a.atMenu("bob")
		a.duel(ann, bob)
		ann.Abort()
		wait(2 * time.Second)
		ann = a.connect("ann").sees("YOU", "bob")
		wait(2 * time.Second)
		ann.Press(up)
		if a.fighter(0).Y == 0 {
			t.Error("the returned player cannot jump")
		}
		ann.Press(ctrlC)
		bob.sees("FORFEIT", "(+16)")
	})
}

func TestAMatchMayEndBeforeItsFirstFrame(t *testing.T) {
	inArena(t, func(t *testing.T, a *arena) {
		ann := a.atMenu("ann")
		a.duel(ann, a.atMenu("bob"))
		run := a.Lobby.Live("")[0].Run
		ann.Press(ctrlC)
		<-run.Done()

		var c terminal.Canvas
		c.Reset(image.Pt(80, 24), scene.Quadrants)
		newFight(&terminal.Visit{}, run, 1).Draw(&c)
		var text strings.Builder
		for _, cell := range c.Cells {
			text.WriteRune(cell.Rune)
		}
		if !strings.Contains(text.String(), "The result is on its way.") {
			t.Errorf("the screen shows %q", text.String())
		}
	})
}

func TestSpectatorsShareAPictureAndAStalledOneAffectsNobody(t *testing.T) {
	inArena(t, func(t *testing.T, a *arena) {
		ann := a.atMenu("ann")
		bob := a.atMenu("bob")
		a.duel(ann, bob)
		cat := a.atMenu("cat").choose("Watch").Press(enter)
		dan := a.atMenu("dan").choose("Watch").Press(enter)
		easels := func() int {
			a.frames.mu.Lock()
			defer a.frames.mu.Unlock()
			return len(a.frames.byKey)
		}
		if easels() != 1 {
			t.Errorf("%d pictures for two spectators", easels())
		}
		dan.stalled.Store(true)
		ann.resize(144, 50).Press(up)
		people := map[*person]int{ann: 0, cat: 0, dan: 0}
		for p := range people {
			people[p] = p.screen.Totals().Frames
		}
		wait(time.Second / 2)
		for p, before := range people {
			if frames := p.screen.Totals().Frames - before; p != dan && frames < 14 {
				t.Errorf("%d frames in half a second of a jump", frames)
			}
		}
		wait(3 * time.Second)
		dan.stalled.Store(false)
		wait(100 * time.Millisecond)
		if dan.screen.Totals().Frames > people[dan]+5 || dan.screen.String()[:200] != cat.screen.String()[:200] {
			t.Errorf("the stalled spectator got a backlog, or is behind:\n%s", dan.screen)
		}
		dan.stalled.Store(true)
		dan.Press(ctrlC)
		cat.Press(esc)
		<-dan.status
		if easels() != 0 {
			t.Error("a picture outlives its spectators")
		}
	})
}

// BenchmarkFrame draws and encodes the ticks of a fight between house bots at 144 x 50.
func BenchmarkFrame(b *testing.B) {
	var demo demoFight
	demo.spar([2]int{0, 3}, 5, 1)
	ticks := make([]snapshot, 900)
	for i := range ticks {
		demo.advance(i + 1)
		ticks[i].fight.CopyFrom(&demo.fight)
	}
	var c terminal.Canvas
	var p painter
	var encoder scene.CellEncoder
	var frame []byte
	bytes, i := 0, 0
	for b.ReportAllocs(); b.Loop(); i++ {
		c.Reset(image.Pt(144, 50), scene.Quadrants)
		drawBout(&c, &ticks[i%len(ticks)], 0, p.paint)
		frame = encoder.Append(frame[:0], &c.Grid, true)
		bytes += len(frame)
	}
	b.ReportMetric(float64(bytes)/float64(i), "bytes/frame")
}
