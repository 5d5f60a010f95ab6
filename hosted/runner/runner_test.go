package runner_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/hosted/runner"
	"github.com/arenad/arenad/match"
)

func checkReplay(t *testing.T, played *runner.Played) {
	t.Helper()
	_, player, err := replay.Open(played.Replay, catalog)
	if err == nil {
		err = player.Each(nil)
	}
	if err != nil || player.Tick() != played.Ticks {
		t.Errorf("the replay: %v", err)
	}
}

func TestAPolicyPlaysEveryGame(t *testing.T) {
	t.Parallel()
	pool := newPool(t)
	for _, game := range catalog {
		report, err := pool.Try(t.Context(), game, policyFor(game, runner.Options{FrameSkip: 4}))
		if err != nil || report.Inputs == 0 || report.Pick != -1 || !strings.Contains(report.Title, "frame skip of 4") {
			t.Errorf("%s: %+v, %v", game.Info().Name, report, err)
		}
	}
}

func TestTheSameJobIsTheSameMatch(t *testing.T) {
	t.Parallel()
	pool, job := newPool(t), fight(policyFor(fighter, runner.Options{}), "policy")
	first, again := must(pool.Play(t.Context(), job)), must(pool.Play(t.Context(), job))
	job.Opening = true
	opened := must(pool.Play(t.Context(), job))
	if first.Result.End == "" || first.Fingerprint != again.Fingerprint || first.Fingerprint == opened.Fingerprint {
		t.Errorf("%+v, then %x, and with an opening %x", first, again.Fingerprint, opened.Fingerprint)
	}
	checkReplay(t, opened)
}

func TestATreePlays(t *testing.T) {
	t.Parallel()
	const file = `<!-- kv3 encoding:text:version{e21c7f3c-8a33-41c5-9977-a76d3a32aa0d} ` +
		`format:generic:version{7412167c-06e9-4698-aff2-e63eb59037e7} -->
		{ config = "house/config.kv3" root = { type = "action_look_at" input_location = "Nowhere" } }`
	report, err := newPool(t).Try(t.Context(), shooter, must(runner.NewBot(shooter, []byte(file), runner.Options{})))
	if err != nil || report.Inputs == 0 {
		t.Errorf("%+v, %v", report, err)
	}
}

func TestAnUploadIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	pool := newPool(t)
	type options = runner.Options
	for want, c := range map[string]struct {
		file    []byte
		options options
	}{
		"the file is empty":             {nil, options{}},
		"not an ONNX policy":            {[]byte("print('hi')"), options{}},
		"needs its command":             {zipOf("bot.py", ""), options{}},
		"export it to ONNX":             {zipOf("policy.pth", ""), options{}},
		"has not set hosted-programs":   {zipOf("bot.py", ""), options{Run: "python3 bot.py"}},
		"outside the zip's folder":      {zipOf("../bot.py", ""), options{Run: "python3 bot.py"}},
		"has the shape [1 3]: expected": {network(3, 16), options{}},
		`"ryu"`:                         {network(3, 16), options{Pick: "ryu"}},
		"are for a policy":              {[]byte("\x00asm"), options{FrameSkip: 4}},
		"not a WASI preview 1 module":   {[]byte("\x00asm\x01\x00\x00\x00\xff"), options{}},
		"exports no _start":             {[]byte("\x00asm\x01\x00\x00\x00"), options{}},
	} {
		bot, err := runner.NewBot(fighter, c.file, c.options)
		if err == nil {
			_, err = pool.Try(t.Context(), fighter, bot)
			if _, refused := errors.AsType[runner.Refusal](err); !refused {
				t.Errorf("%v is no refusal", err)
			}
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAPolicysMetadataGivesTheOptionsThatAreLeftOut(t *testing.T) {
	with := func(key, value string) []byte { return field(14, field(1, []byte(key)), field(2, []byte(value))) }
	file := slices.Concat(network(51, 16), with("arenad.pick", "men"), with("arenad.frame-skip", "4"),
		with("arenad.observation", "features"), with("arenad.actions", "buttons"), with("author", "ann"))
	got := must(runner.NewBot(fighter, file, runner.Options{})).Options
	if got.Pick != "MEN" || got.FrameSkip != 4 || got.Observation != "features" || got.Actions != "buttons" {
		t.Errorf("with no options: %+v", got)
	}
	got = must(runner.NewBot(fighter, file, runner.Options{Pick: "BYU", FrameSkip: 1})).Options
	if got.Pick != "BYU" || got.FrameSkip > 1 {
		t.Errorf("with the author's: %+v", got)
	}
	_, err := runner.NewBot(fighter, append(file, with("arenad.frame-skip", "four")...), runner.Options{})
	if err == nil || !strings.Contains(err.Error(), `from 1, not "four"`) {
		t.Errorf("a frame skip that is no number: %v", err)
	}
}

func TestEqualChoicesAreTheSameBot(t *testing.T) {
	key := func(options runner.Options) string { return policyFor(fighter, options).Key }
	if key(runner.Options{Pick: "byu", FrameSkip: 1}) != key(runner.Options{Pick: "BYU"}) {
		t.Error("the same choices have two keys")
	}
	if key(runner.Options{FrameSkip: 2}) == key(runner.Options{}) {
		t.Error("other choices have the same key")
	}
}

func TestAModuleHasNothingButItsStreamsAndLosesAtItsOwnCost(t *testing.T) {
	t.Parallel()
	pool := newPool(t)
	played := must(pool.Play(t.Context(), fight(wasmBot(), "pry")))
	want := runner.Log{
		{Tick: 10, Text: "about to [2Jpry"},
		{Tick: 10, Text: "read: true environment: 0 year: 2000"},
		{Tick: played.Ticks, Text: fmt.Sprint("seconds: ", 1+(played.Ticks-1)/30)},
	}
	if report := played.Reports[0]; report.Fault != "" || report.Pick != 1 || !slices.Equal(report.Log, want) {
		t.Errorf("after %d ticks: %+v", played.Ticks, report)
	}
	for _, c := range []struct{ name, fault, log string }{
		{"crash", "exited with status 2", "no such move"},
		{"hoard", "exited with status 2", "out of memory"},
		{"flood", "flooded its log", "about to"},
		{"shout", "wrote over 256 kB", "about to"},
		{"spin", "ran out of time", "about to"},
	} {
		job := fight(wasmBot(), c.name)
		if c.name != "spin" {
			job.Bank = time.Minute // growing memory is slow under the race detector
		}
		played := must(pool.Play(t.Context(), job))
		report, result := played.Reports[0], played.Result
		if !strings.Contains(report.Fault, c.fault) || !strings.Contains(report.Log.Tail(999), c.log) {
			t.Errorf("%s: %s\n%s", c.name, report.Fault, report.Log.Tail(9))
		}
		if result.End != games.Forfeit || result.Winner != 1 || !played.Left[0] || played.Ticks != 10 {
			t.Errorf("%s: %+v after %d ticks", c.name, result, played.Ticks)
		}
		checkReplay(t, played)
	}
	if _, err := pool.Try(t.Context(), fighter, policyFor(fighter, runner.Options{})); err != nil {
		t.Errorf("the next job: %v", err)
	}
}

func TestACancelledJobBlamesNobody(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if played, err := newPool(t).Play(ctx, fight(wasmBot(), "spin")); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("%+v, %v", played, err)
	}
}

func TestALiveBotPlaysFromItsWorker(t *testing.T) {
	t.Parallel()
	pool, job := newPool(t), fight(policyFor(fighter, runner.Options{}), "policy")
	job.Entrants = job.Entrants[:1]
	live := must(pool.Attend(t.Context(), job))
	run := must(match.New(match.Config{
		Game: fighter, Setup: job.Setup, Bots: map[int]games.Bot{0: live.Bot()}, House: map[int]games.BotSpec{1: {}},
	}))
	live.Follow(run)
	for run.Tick() {
		must(0, live.Await(t.Context()))
	}
	report, _ := live.Close()
	outcome := run.Outcome()
	if report.Fault != "" || outcome.Void || outcome.Left[0] || report.Inputs < outcome.Ticks/2 {
		t.Errorf("%+v, %+v", report, outcome)
	}
}

func BenchmarkFight(b *testing.B) {
	pool := newPool(b)
	for name, bot := range map[string]*runner.Bot{"policy": policyFor(fighter, runner.Options{}), "module": wasmBot()} {
		job := fight(bot, name)
		must(pool.Play(b.Context(), job)) // compiles it
		b.Run(name, func(b *testing.B) {
			var cpu time.Duration
			ticks := 0
			for b.Loop() {
				played := must(pool.Play(b.Context(), job))
				cpu += played.CPU
				ticks += played.Ticks
			}
			b.ReportMetric(float64(cpu)/float64(ticks), "cpu-ns/tick")
		})
	}
}
