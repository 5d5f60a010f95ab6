package main

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/wire"
	sdk "github.com/arenad/arenad/sdk/botstrikes"
)

// striker is a BotStrikes client that stands still.
type striker struct {
	*sdk.Agent
	t testing.TB
}

func strike(t testing.TB, token []byte) striker {
	t.Helper()
	agent, err := sdk.Connect(t.Context(), token, sdk.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(agent.Close)
	return striker{agent, t}
}

// until returns the first observation that is wanted, or nil if the server hangs up first.
func (s striker) until(wanted func(*sdk.Observation) bool) *sdk.Observation {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	defer cancel()
	for {
		o, err := s.Next(ctx)
		if errors.Is(err, sdk.ErrClosed) {
			return nil
		} else if err != nil || s.Act(o.Hold()) != nil {
			s.t.Fatal(err)
		}
		if wanted(o) {
			return o
		}
	}
}

// seated waits for a full table.
func (s striker) seated() sdk.Observation {
	s.t.Helper()
	return *s.until(func(o *sdk.Observation) bool {
		return o.Roster[0].Active && o.Roster[9].Active && o.Player.CommandAck > 0
	})
}

func (s striker) awaitGoodbye() { s.until(func(*sdk.Observation) bool { return false }) }

func (u user) invite(d *daemon, words ...string) []byte {
	return must(u.ssh(d, append([]string{"invite", "botstrikes"}, words...)...).Output())
}

func (d *daemon) postInvite(key, body string) (answer []byte, status int) {
	request := must(http.NewRequest(http.MethodPost, "http://"+d.address("http")+"/api/invites",
		strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+key)
	response := must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	return must(io.ReadAll(response.Body)), response.StatusCode
}

func TestInvitationsQueueAndResume(t *testing.T) {
	t.Parallel()
	d := serve(t, "--house-fill=off")
	users := make([]user, 10)
	strikers := make([]striker, len(users))
	for i := range users {
		users[i] = newUser(t, "striker"+string(rune('a'+i)))
		switch i {
		case 0:
			token, _ := d.postInvite(users[i].apiKey(d), `{"game":"botstrikes","party":"us"}`)
			strikers[i] = strike(t, token)
			if err := strikers[i].Say(wire.ScopeTeam, "anyone?"); err != nil {
				t.Fatal(err)
			}
			o := strikers[i].until(func(o *sdk.Observation) bool { return o.ChatCount > 0 })
			if o.Round.Phase != wire.PhaseWarmup || o.Roster[1].Active || !o.HasMotor {
				t.Errorf("the waiting room is %+v", o.Snapshot)
			}
		case 3:
			strikers[i] = strike(t, users[i].invite(d, "party", "us"))
		case 8, 9:
			strikers[i] = strike(t, users[i].invite(d, "--party=us"))
		default:
			strikers[i] = strike(t, users[i].invite(d))
		}
	}
	first := strikers[0].seated()
	for _, i := range []int{3, 8, 9} {
		if team := strikers[i].seated().Player.Team; team != first.Player.Team {
			t.Errorf("player %d of the party is on team %d", i, team)
		}
	}

	again := strike(t, users[0].invite(d))
	if o := again.seated(); o.Seat != first.Seat {
		t.Errorf("resumed seat %d, not %d", o.Seat, first.Seat)
	}
	strikers[0].awaitGoodbye()
	eventually(t, "the replaced connection to be counted", func() bool {
		metrics, _ := fetch("http://" + d.address("metrics") + "/metrics")
		return strings.Contains(string(metrics), `{front="udp",reason="replaced"} 1`) &&
			strings.Contains(string(metrics), "arenad_udp_dropped_total")
	})
	if status := d.stop(syscall.SIGTERM); status != 0 {
		t.Errorf("exit status %d", status)
	}
	again.awaitGoodbye()
}

func TestOneKeyFieldsAWholeTeam(t *testing.T) {
	t.Parallel()
	d := serve(t, "--house-fill=0s")
	ann := newUser(t, "ann")
	token, _ := d.postInvite(ann.apiKey(d), `{"partySize":5,"version":"v2"}`)
	team := []striker{strike(t, token)}
	for range 4 {
		team = append(team, strike(t, ann.invite(d, "partySize", "5", "version", "v2")))
	}
	first := team[0].seated()
	seats := map[int]bool{int(first.Seat): true}
	for _, mate := range team[1:] {
		o := mate.seated()
		seats[int(o.Seat)] = true
		if o.Player.Team != first.Player.Team {
			t.Errorf("seat %d is on the other team", o.Seat)
		}
	}
	if matches := d.get("/api/live?game=botstrikes").Get("live.#").Int(); len(seats) != 5 || matches != 1 {
		t.Errorf("the seats %v, in %d matches", seats, matches)
	}
}

func TestABotStrikesChallengeCarriesTokens(t *testing.T) {
	t.Parallel()
	d := serve(t)
	a := newUser(t, "ANN").play(d)
	b := newUser(t, "BOB").play(d)
	b.send("joinLounge", "game", "botstrikes").await("joinedLounge")
	target := a.send("joinLounge", "game", "botstrikes").await("lounge").Get(`roster.#(name=="BOB").id`)
	asked := a.send("stakes", "game", "botstrikes", "targetId", target.Str).await("stakes")
	holds(t, asked, "win", "16", "loss", "-16", "targetId", target.Raw)
	a.send("challenge", "game", "botstrikes", "targetId", target.Str).await("challengeState")
	holds(t, b.await("challengeState"), "stakes.text", `"At stake: +16 for a win, -16 for a loss"`)
	b.send("acceptChallenge")
	ann := strike(t, []byte(a.await("matchStart").Get("join.token").Str))
	bob := strike(t, []byte(b.await("matchStart").Get("join.token").Str))
	if ann.seated().Player.Team == bob.seated().Player.Team {
		t.Error("both are on one side")
	}
}

func TestBadRequestsForInvitationsSayWhy(t *testing.T) {
	t.Parallel()
	d := serve(t)
	u := newUser(t, "ann")
	for want, words := range map[string][]string{
		"usage: invite":   {"invite"},
		"party CODE":      {"invite", "botstrikes", "party"},
		"only botstrikes": {"invite", "crewrift"},
		"at most 64":      {"invite", "botstrikes", "party", strings.Repeat("x", 65)},
		"opponents must":  {"invite", "botstrikes", "opponents=cats"},
		"ssh -T":          {"-tt", "invite", "botstrikes"},
	} {
		if out, status := run(u.ssh(d, words...)); status != 1 || !strings.Contains(out, want) {
			t.Errorf("%v: status %d, %q", words, status, out)
		}
	}
	key := u.apiKey(d)
	for _, c := range []struct {
		key, body string
		status    int
	}{
		{key, "", 200}, {"", "", 401}, {key + "x", "", 401}, {key, `{"parti":"x"}`, 400}, {key,
			`{"game":"chess"}`, 400},
	} {
		if answer, status := d.postInvite(c.key, c.body); status != c.status {
			t.Errorf("%q: %d %s", c.body, status, answer)
		}
	}
	for name, want := range map[string]int{"kiln": 200, "Kiln.bsm": 200, "cinta": 404, "..%2Fkiln": 404} {
		body, status := fetch("http://" + d.address("http") + "/api/maps/" + name)
		if status != want || status == 200 && string(body) != string(must(maps.BuiltIn("kiln")).Data) {
			t.Errorf("map %s: %d", name, status)
		}
	}
}

func TestHostBotStrikesKeepsSparesAndAReplay(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	replay := filepath.Join(dir, "match.replay")
	cmd := arenadCommand(t, "host", "botstrikes", "--listen=127.0.0.1:0", "--tokens", dir, "--players=1",
		"--ai-players=0", "--house=3",
		"--lockstep", "--deadline=1m", "--seconds=5", "--save-replay", replay)
	var result, log transcript
	cmd.Stdout, cmd.Stderr = &result, &log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the table to open", func() bool { return strings.Contains(log.String(), "Ctrl-C") })
	sparePath := filepath.Join(dir, "spare-player-1.token")
	if mode := must(os.Stat(sparePath)).Mode(); mode != 0o600 {
		t.Errorf("a token has mode %v", mode)
	}
	spare := must(os.ReadFile(sparePath))
	player := strike(t, must(os.ReadFile(filepath.Join(dir, "player-1.token"))))
	for range 2 {
		o := player.until(func(o *sdk.Observation) bool { return o.Player.CommandAck > 5 })
		if o.HasMotor || o.Player.AI || !o.Roster[3].AI {
			t.Errorf("%+v", o.Snapshot)
		}
		eventually(t, "a new spare", func() bool { return string(must(os.ReadFile(sparePath))) != string(spare) })
		spare = must(os.ReadFile(sparePath))
		player = strike(t, spare)
	}
	player.awaitGoodbye()
	if err := cmd.Wait(); err != nil {
		t.Fatal(err, log.String())
	}
	holds(t, gjson.Parse(result.String()), "end", `"time"`, "seats.#", "4")
	if out, status := run(arenadCommand(t, "replay", "verify", replay)); status != 0 {
		t.Error(out)
	}
}

func TestHostBotStrikesNamesBadFlags(t *testing.T) {
	t.Parallel()
	for want, flags := range map[string]string{
		"between 1 and 10":  "--ai-players 6 --house 5",
		"built-in maps are": "--map cinta.bsm",
		"bomb site A":       "--bomb-site-a -1,2,3",
		"expected two":      "--bomb-site-b",
		"the mode must":     "--mode duel",
		"--token-lifetime":  "--token-lifetime 0s",
		"--listen":          "--listen 127.0.0.1",
		"godlike":           "--house 1 --skill godlike",
	} {
		args := append([]string{"host", "botstrikes", "--listen=127.0.0.1:0", "--tokens", t.TempDir()},
			strings.Fields(flags)...)
		if out, status := run(arenadCommand(t, args...)); status == 0 || !strings.Contains(out, want) {
			t.Errorf("%s: status %d, %s", flags, status, out)
		}
	}
}

func TestLoadBotStrikesStaysWithinTheBudget(t *testing.T) {
	t.Parallel()
	d := serve(t)
	out, status := run(arenadCommand(t, "load", "botstrikes", "--address", d.address("ssh"), "--matches=1",
		"--warmup=0s", "--duration=2s", "--json"))
	report := gjson.Parse(out)
	rate := report.Get("bytesPerClientSecond").Num + wire.PacketOverhead*wire.TickRate
	if status != 0 || report.Get("clients").Int() != 10 || report.Get("matchSeconds").Num <= 0 ||
		rate > wire.MaxDownBytesPerSecond {
		t.Error(out)
	}
}
