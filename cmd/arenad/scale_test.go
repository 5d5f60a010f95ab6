package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/arenad/arenad/tools/load"
)

// bigLadder is a million fights among 50,000 players, one in a thousand of them human, with 200,000
// of the fights in the last day and a tenth of them player 1's.
const bigLadder = `
CREATE TEMP TABLE n AS WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c WHERE i < 1000000)
	SELECT i FROM c;
INSERT INTO players (id, handle, handle_key, is_bot, created_at, last_seen)
	SELECT i, 'bot' || i, 'bot' || i, i % 1000 > 0, 0, 0 FROM n WHERE i <= 50000;
INSERT INTO entries (season, player_id, game, version, label, bot, listed, guess, mean, variance, proven,
	placed, elo, peak_elo, matches, wins)
SELECT 1, id, 'sshfighter', 0, '', is_bot, TRUE, 1200, 800 + id * 7919 % 1000, 2809, 40, TRUE,
	800 + id * 7919 % 1000, 1800, 40, 20 FROM players;
INSERT INTO matches (seq, id, game, mode, season, arena, seed, region, engine, winner, end_reason, void,
	unrated, ticks, started_at, ended_at)
	SELECT i, 'm' || i, 'sshfighter', 'versus', 1, 'dojo', i, 'XX', 'sf-8', 0, 'ko', FALSE, '', 1500, 0,
		unixepoch() * 1000 - (1000000 - i) * 432 FROM n;
INSERT INTO seats (match_seq, seat, game, player_id, fingerprint, name, kind, side, role, score, outcome,
	departed, stats, health, unrated, elo_before, elo_after, elo_delta)
	SELECT i, side, 'sshfighter', IIF(side = 0 AND i % 10 = 0, 1, 1 + (i * 31 + side) % 50000), '', 'bot',
		'bot', side, 'BYU', 2, IIF(side, 'loss', 'win'), FALSE, '{"hits":9}', 'null', '', 1200, 1216, 16
	FROM n, (SELECT 0 AS side UNION ALL SELECT 1);
UPDATE entries SET matches = 100000 WHERE player_id = 1;
INSERT INTO hourly_counts SELECT game, ended_at / 3600000, COUNT(*) FROM matches GROUP BY 1, 2;
INSERT INTO match_counts VALUES ('sshfighter', 'versus', 1000000, 0);`

func BenchmarkAMillionMatches(b *testing.B) {
	d := serve(b)
	d.stop(syscall.SIGTERM)
	must(d.openDatabase().Exec(bigLadder))
	started := time.Now()
	d = serveIn(b, d.data)
	b.Logf("started in %v", time.Since(started))
	for _, path := range []string{
		"/ladder", "/ladder?scope=humans", "/players/bot1", "/matches", "/matches?before=m500000", "/",
		"/api/leaderboard?limit=200", "/api/leaderboard?scope=humans&limit=200", "/api/players/bot1",
		"/api/matches?limit=200", "/api/matches?mode=practice", "/api/matches/m500000", "/api/stats", "/api/characters",
		"/api/matches?player=bot1&before=m500000", "/api/matches?player=bot1&outcome=draw",
		"/api/matches?player=bot1&opponent=bot12", "/api/matches?player=bot1&opponent=bot13",
		"/api/matches?player=bot12&opponent=bot1", "/api/matches?season=first&until=2001-01-01",
		"/api/matches?after=m500000", "/api/leaderboard?offset=10000", "/players/bot1?outcome=loss",
	} {
		b.Run(strings.ReplaceAll(path, "/", "_"), func(b *testing.B) {
			request := must(http.NewRequest(http.MethodGet, "http://"+d.address("http")+path, nil))
			request.Header.Set("Accept", "text/html")
			for b.Loop() {
				if body, status := fetchRequest(request); status != http.StatusOK {
					b.Fatalf("%d %s", status, body)
				}
			}
		})
	}
}

// BenchmarkStartToFirstGame is from starting the program on an empty folder to a bot's first state.
func BenchmarkStartToFirstGame(b *testing.B) {
	ann := newUser(b, "ann")
	for b.Loop() {
		d := serve(b, "--house-fill=0s")
		ann.play(d).send("queue").await("state")
		b.StopTimer()
		d.stop(syscall.SIGKILL)
		b.StartTimer()
	}
}

// newDirectFarm has no nodes yet. They will reach NATS without the tests' own relay.
func newDirectFarm(b *testing.B) *farm {
	f := newFarm(b, 0, "--house-fill=off")
	f.args[slices.Index(f.args, "--nats")+1] = "nats://" + f.nats.target
	return f
}

// BenchmarkRelayedSeat compares when each tick's state reaches the two seats of a fight, one of them on
// its host. With one node, neither is relayed.
func BenchmarkRelayedSeat(b *testing.B) {
	for _, nodes := range []int{1, 2} {
		b.Run(fmt.Sprint(nodes, "nodes"), func(b *testing.B) {
			f := newDirectFarm(b)
			var bots []*bot
			for i := range 2 {
				if i < nodes {
					f.add()
				}
				node := f.nodes[i%nodes]
				bots = append(bots, node.dial().send("hello", "key", newUser(b, fmt.Sprint("bot", i)).apiKey(node)))
			}
			host := f.hostOf(meet(bots[0], bots[1]))
			var delays []time.Duration
			for frame := 60; b.Loop(); frame++ {
				arrivals := [2]chan time.Time{make(chan time.Time, 1), make(chan time.Time, 1)}
				for i, bot := range bots {
					go func() {
						for state := range bot.lines {
							if int(state.Get("frame").Int()) >= frame {
								break
							}
						}
						arrivals[i] <- time.Now()
					}()
				}
				delays = append(delays, (<-arrivals[1-host]).Sub(<-arrivals[host]))
			}
			slices.Sort(delays)
			b.ReportMetric(float64(delays[len(delays)/2].Microseconds()), "µs-p50")
			b.ReportMetric(float64(delays[len(delays)*99/100].Microseconds()), "µs-p99")
		})
	}
}

// BenchmarkClusterCost is the CPU time of all nodes and of NATS, which runs in this process, while 48
// fights' bots are spread evenly over the nodes. The lobby pairs them without regard to their nodes.
func BenchmarkClusterCost(b *testing.B) {
	for nodes := 1; nodes <= 3; nodes++ {
		b.Run(fmt.Sprint(nodes, "nodes"), func(b *testing.B) {
			f := newDirectFarm(b)
			pids := strconv.Itoa(os.Getpid())
			for range nodes {
				pids += fmt.Sprint(",", f.add().cmd.Process.Pid)
			}
			reports := make([]gjson.Result, nodes)
			for b.Loop() {
				var loads errgroup.Group
				for i, node := range f.nodes {
					loads.Go(func() error {
						out, err := arenadCommand(b, "load", "sshfighter", "--address",
							node.address("ssh"), "--pid", pids,
							"--matches", strconv.Itoa(48/nodes), "--duration=8s", "--json").Output()
						reports[i] = gjson.ParseBytes(out)
						return err
					})
				}
				if err := loads.Wait(); err != nil {
					b.Fatal(err)
				}
			}
			// Each load sets the whole cluster's time against its own share of the matches.
			b.ReportMetric(reports[0].Get("cpuMsPerMatchSecond").Float()/float64(nodes), "cpu-ms/match-s")
		})
	}
}

// BenchmarkBotsArriveTogether is from the first of many new keys' connecting to the last one's welcome.
// The clients' half of each handshake shares the machine.
func BenchmarkBotsArriveTogether(b *testing.B) {
	for _, goal := range []struct{ request, reply string }{{"", "welcome"}, {`{"t":"joinLounge"}`, "joinedLounge"}} {
		for _, count := range []int{200, 2000} {
			b.Run(fmt.Sprint(goal.reply, count), func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					d := serve(b)
					address := d.address("ssh")
					b.StartTimer()
					var bots errgroup.Group
					for i := range count {
						bots.Go(func() error {
							return arrive(b, address, fmt.Sprint("bot", i), goal.request, goal.reply)
						})
					}
					if err := bots.Wait(); err != nil {
						b.Fatal(err)
					}
					d.stop(syscall.SIGKILL)
				}
			})
		}
	}
}

func arrive(b *testing.B, address, name, request, reply string) error {
	stream, err := load.DialSSH(b.Context(), address, name, "play")
	if err != nil {
		return err
	}
	fmt.Fprintln(stream, request)
	lines := bufio.NewScanner(stream)
	for lines.Buffer(nil, 1<<20); lines.Scan(); {
		if bytes.HasPrefix(lines.Bytes(), []byte(`{"t":"`+reply)) {
			return nil
		}
	}
	return errors.New("no " + reply)
}
