package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	random "math/rand/v2"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/contest/format"
	"github.com/arenad/arenad/tools/load"
)

const memberCount = 6

// members are the players who come back in every round. Each fights on a connection and owns a hosted bot, and they
// hold a contest in each round. They remember every result that they are told.
type members struct {
	*arena
	policy   []byte
	handles  []string
	keys     []string
	contests []string

	mu   sync.Mutex
	told map[result]bool
}

// result is how a match went for one player.
type result struct {
	match, handle string
	won           bool
	elo           int64 // afterwards; 0 if that was not told
}

func newMembers(ctx context.Context, a *arena, policy []byte) (*members, error) {
	m := &members{arena: a, policy: policy, told: map[result]bool{}}
	for i := range memberCount {
		handle := fmt.Sprint("member", i)
		key, err := load.MintKey(ctx, a.ssh, handle)
		if err != nil {
			return nil, err
		}
		m.handles = append(m.handles, handle)
		m.keys = append(m.keys, key)
	}
	return m, nil
}

// begin has the members fight until ctx ends, upload new versions and start a contest, in which one of them plays live.
func (m *members) begin(ctx context.Context, round int, running *sync.WaitGroup) error {
	for i, key := range m.keys {
		running.Go(func() { m.fight(ctx, m.handles[i], key) })
		// Another frame skip makes another version.
		url := fmt.Sprintf("http://%s/api/bots?frame_skip=%d", m.http, 1+round%32)
		_, err := request(ctx, http.MethodPost, url, http.Header{"Authorization": {"Bearer " + key}}, m.policy)
		if err != nil {
			return err
		}
	}
	name := fmt.Sprint("cup", round)
	m.contests = append(m.contests, name)
	kind := []string{format.RoundRobin, format.Swiss, format.Knockout}[round%3]
	return errors.Join(
		m.admin(ctx, "contest", "create", name, "--format", kind, "--games=1", "--wait=5s"),
		m.admin(ctx, append([]string{"contest", "add", name}, m.handles...)...),
		m.admin(ctx, "contest", "add", name, m.handles[round%memberCount], "--live"),
		m.admin(ctx, "contest", "start", name),
	)
}

// fight walks in and kicks, until the connection ends. The honest clients notice if it should not have.
func (m *members) fight(ctx context.Context, handle, key string) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", m.bots)
	if err != nil {
		return
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	fmt.Fprintf(conn, `{"t":"hello","key":%q}`+"\n"+`{"t":"queue"}`+"\n", key)
	for lines := bufio.NewScanner(conn); lines.Scan(); {
		switch line := gjson.Parse(lines.Text()); line.Get("t").Str {
		case "state":
			fmt.Fprintf(conn, `{"t":"input","moveX":%d,"kick":%t}`+"\n",
				line.Get("you.facing").Int(), random.IntN(8) == 0)
		case "matchEnd":
			end := line.Get("result")
			m.remember(result{line.Get("mid").Str, handle, end.Get("youWon").Bool(), end.Get("rating.after").Int()})
			fmt.Fprintln(conn, `{"t":"queue"}`)
		}
	}
}

func (m *members) remember(r result) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.told[r] = true
}

// readResults remembers what the API says of the latest hosted matches and of the contests' games.
func (m *members) readResults(ctx context.Context) error {
	for _, name := range m.contests {
		contest, err := fetch(ctx, m.http, "/api/contests/"+name+"/games")
		if err != nil {
			return err
		}
		for _, game := range gjson.Get(contest, `fixtures.#(state=="played")#`).Array() {
			for _, seat := range game.Get("seats").Array() {
				m.remember(result{game.Get("match").Str, seat.Get("handle").Str, seat.Get("outcome").Str == "win", 0})
			}
		}
	}
	hosted, err := fetch(ctx, m.http, "/api/matches?mode=hosted")
	for _, match := range gjson.Parse(hosted).Array() {
		won := match.Get("winner").Str == "a"
		m.remember(result{match.Get("id").Str, match.Get("a_name").Str, won, match.Get("a_elo_after").Int()})
	}
	return err
}

// checkResults fails unless every contest finishes, and every result is stored as it was told. The members have left.
func (m *members) checkResults(ctx context.Context) error {
	if err := errors.Join(m.awaitContests(ctx), m.readResults(ctx)); err != nil {
		return err
	}
	var faults []error
	byMode := map[string]int{}
	for r := range m.told {
		stored, err := fetch(ctx, m.http, "/api/matches/"+r.match)
		if err != nil {
			faults = append(faults, fmt.Errorf("%+v is lost: %w", r, err))
			continue
		}
		byMode[gjson.Get(stored, "match.mode").Str]++
		seat := gjson.Get(stored, fmt.Sprintf("players.#(name==%q)", r.handle))
		if !seat.Exists() || seat.Get("won").Bool() != r.won || r.elo != 0 && seat.Get("elo_after").Int() != r.elo {
			faults = append(faults, fmt.Errorf("%+v is stored as %s", r, gjson.Get(stored, "players").Raw))
		}
	}
	fmt.Printf("%d results were told, and these are stored: %v\n", len(m.told), byMode)
	if len(byMode) < 3 {
		faults = append(faults, errors.New("live, hosted and contest matches did not all end: play for longer"))
	}
	return errors.Join(faults...)
}

func (m *members) awaitContests(ctx context.Context) error {
	for deadline := time.Now().Add(restLimit); ; time.Sleep(time.Second) {
		list, err := fetch(ctx, m.http, "/api/contests")
		unfinished := gjson.Get(list, `#(state!="finished")#.name`).Array()
		if err != nil || len(unfinished) == 0 {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("the contests %v have not finished %v after the last round", unfinished, restLimit)
		}
	}
}
