package runner

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/arenad/arenad/front/host"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/internal/failure/panics"
	"github.com/arenad/arenad/internal/system/buildinfo"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/table"
)

// compiled is a bot that is ready to take seats, in any number of matches.
type compiled interface {
	describe() (title string, remarks []string)
	sit(*seat) (mind, error)
}

// A mind plays one seat of one match.
type mind interface {
	// think looks at the match as it stands, and gives the seat its inputs for the next tick.
	think() error
	close()
}

// hostedMatch is a job inside its worker. Bots think before the table steps and not within the step, so that
// the watchdog finds the table at rest when it takes a match from a bot.
type hostedMatch struct {
	*Job
	worker   *worker
	game     openGame
	info     *games.Info
	live     bool
	programs Programs
	entrants []*entrant
	seats    []*seat // those of hosted bots

	state    games.Match
	table    *table.Table // nil in a live match
	given    []seatInput  // in a live match, those of this tick
	faulty   *seat
	cleanups []func()
	startCPU time.Duration
	otherCPU time.Duration // of programs
}

type entrant struct {
	Entrant
	compiled compiled
	report   Report
	book     logBook
}

// seat is a hosted bot's.
type seat struct {
	match      *hostedMatch
	entrant    *entrant
	number     int
	mind       mind
	account    account
	log        logWriter
	inputBytes int
	err        error // from give
}

func newHostedMatch(w *worker, game openGame, r request) *hostedMatch {
	m := &hostedMatch{
		Job: r.Job, worker: w, game: game, info: game.Info(), live: r.Live, programs: r.Programs, startCPU: cpuTime(),
	}
	for _, e := range r.Job.Entrants {
		m.entrants = append(m.entrants, &entrant{Entrant: e, report: Report{Pick: -1}})
	}
	return m
}

func (m *hostedMatch) ticks() int { return int(m.worker.watchdog.ticks.Load()) }

func (m *hostedMatch) period() time.Duration { return time.Second / time.Duration(m.info.TickRate) }

// allowance is how much of something a seat may have used by now.
func (m *hostedMatch) allowance(burst, perSecond int) int {
	return burst + m.ticks()*perSecond/m.info.TickRate
}

// load compiles the bots that are new to the worker, and reports whether all could be.
func (m *hostedMatch) load() bool {
	for _, e := range m.entrants {
		if e.Bot == nil {
			continue
		}
		blame := func(err error) { e.report.Fault = authorText(err) }
		e.compiled = m.worker.compiled[e.Bot.Key]
		var err error
		if e.compiled == nil {
			m.worker.watchdog.turn(&account{bank: loadTime, blame: blame}, func() {
				e.compiled, err = m.compile(e.Bot)
			})
		}
		if err != nil {
			blame(err)
			return false
		}
		m.worker.compiled[e.Bot.Key] = e.compiled
		delete(m.worker.files, e.Bot.Key)
		e.report.Title, e.report.Remarks = e.compiled.describe()
	}
	return true
}

func (m *hostedMatch) compile(bot *Bot) (_ compiled, err error) {
	defer panics.Catch(&err)
	file := m.worker.files[bot.Key]
	switch bot.Kind {
	case Policy:
		return compilePolicy(m.game.Game, file, bot.Options)
	case Module:
		return compileModule(file)
	case Program:
		return compileProgram(m.info, file, bot.Options.Run)
	}
	return compileTree(m.game.Game, file, bot.Options.Args)
}

// play returns nil when a bot is at fault too.
func (m *hostedMatch) play() error {
	if slices.ContainsFunc(m.entrants, func(e *entrant) bool { return e.Bot != nil && e.Bot.Kind == Module }) {
		m.cleanups = append(m.cleanups, m.worker.watchdog.holdCollector())
	}
	if m.live {
		return m.follow()
	}
	if err := m.layTable(); err != nil {
		return err
	}
	if err := m.seatBots(); err != nil {
		return err
	}
	for m.faulty == nil && !m.table.Decided() && (m.MaxTicks == 0 || m.table.Ticks() < m.MaxTicks) {
		if !m.think() {
			break
		}
		m.table.Step()
		m.worker.watchdog.ticks.Store(int64(m.table.Ticks()))
	}
	m.tellResult()
	return m.table.Err() // a house bot's
}

// tellResult gives those that speak the bot protocol their matchEnd.
func (m *hostedMatch) tellResult() {
	if m.faulty != nil || m.state.Status() == games.Running {
		return
	}
	outcome := match.Outcome{Result: m.state.Result(), Left: make([]bool, len(m.Setup.Seats))}
	for _, s := range m.seats {
		if stream, ok := s.mind.(*streamMind); ok {
			end := lobby.MatchEnd{Match: host.Result(m.describe(), outcome, "hosted"), Seat: s.number}
			_ = s.turn(func() error { return stream.tell(end) }) // it may well exit now
		}
	}
}

func (m *hostedMatch) layTable() (err error) {
	m.table, err = table.New(table.Config{
		Game: m.game.Game, Setup: m.Setup, Record: m.Record, Opening: m.Opening, Fingerprint: true,
		Latency: m.Latency,
	})
	if err != nil {
		return err
	}
	m.state = m.table.Match()
	m.cleanups = append(m.cleanups, m.table.Close)
	for _, e := range m.entrants {
		for _, number := range e.Seats {
			if e.Bot == nil {
				err = m.table.SitHouse(number, games.BotSpec{Level: e.Level, Rated: true})
			}
			if err != nil {
				return err
			}
		}
	}
	m.table.JoinAll()
	for _, e := range m.entrants {
		for _, number := range e.Seats {
			if e.Muted {
				m.table.Tell(number, games.Muted)
			}
		}
	}
	return nil
}

// seatBots stops at the first that is at fault.
func (m *hostedMatch) seatBots() error {
	for _, e := range m.entrants {
		for _, number := range e.Seats {
			if e.Bot == nil {
				continue
			}
			s := &seat{match: m, entrant: e, number: number}
			s.log.seat = s
			s.account = account{perTick: m.period() / 2, bank: cmp.Or(m.Bank, timeBank), blame: s.blame}
			m.seats = append(m.seats, s)
			err := s.turn(func() (err error) {
				s.mind, err = e.compiled.sit(s)
				return err
			})
			if _, ours := errors.AsType[serverError](err); ours {
				return err
			}
			if err != nil {
				s.blame(err)
				return nil
			}
			m.cleanups = append(m.cleanups, s.mind.close)
		}
	}
	return nil
}

// serverError is a failure to seat a bot that is not the bot's fault.
type serverError struct{ error }

// think gives each bot its turn, and reports whether none was at fault.
func (m *hostedMatch) think() bool {
	for _, s := range m.seats {
		if err := s.turn(s.mind.think); err != nil {
			s.blame(err)
			return false
		}
	}
	return true
}

func (s *seat) turn(work func() error) (err error) {
	defer panics.Catch(&err)
	watchdog := &s.match.worker.watchdog
	watchdog.betweenTurns()
	if s.entrant.Bot.Kind == Program {
		err = work() // its sandbox is charged, and the worker's waiting is not
	} else {
		watchdog.turn(&s.account, func() { err = work() })
	}
	if err == nil {
		err = s.err
	}
	if err == nil {
		err = s.log.check()
	}
	return err
}

func (s *seat) blame(err error) {
	if s.match.state.Status() != games.Running {
		return // the result stands
	}
	s.match.faulty = s
	s.entrant.report.Fault = fmt.Sprintf("at tick %d %s", s.match.ticks(), authorText(err))
}

// give takes an input for the next tick. It does not keep the bytes.
func (s *seat) give(input []byte) {
	if len(input) == 0 {
		return
	}
	s.entrant.report.Inputs++
	s.inputBytes += len(input) + 1
	switch m := s.match; {
	case s.inputBytes > m.allowance(inputBurstBytes, inputBytesPerSecond):
		s.err = fmt.Errorf("it gave over %d kB of input a second", inputBytesPerSecond>>10)
	case m.live:
		m.given = append(m.given, seatInput{s.number, slices.Clone(input)})
	default:
		_ = m.table.Input(s.number, input) // it may be passed over, as on the wire
	}
}

// follow plays in a live match, from a copy of it. A bot that is behind sees only the newest tick.
func (m *hostedMatch) follow() error {
	recording := &replay.Replay{Header: replay.Header{Game: m.info.Name, Engine: m.info.Engine, Setup: m.Setup}}
	player, err := recording.Play(games.Catalog{m.game.Game})
	if err != nil {
		return err
	}
	m.state = player.Match
	if err := m.seatBots(); err != nil || m.faulty != nil {
		return err
	}
	m.worker.finish(reply{})
	for r := range m.worker.requests {
		if r.End {
			m.tellResult()
			break
		}
		if err := recording.Extend(r.Feed); err != nil {
			return err
		}
		if len(m.worker.requests) > 0 {
			continue
		}
		if err := player.Each(nil); err != nil {
			return err
		}
		m.given = m.given[:0]
		isNew := player.Tick() > m.ticks()
		m.worker.watchdog.ticks.Store(int64(player.Tick()))
		if isNew && m.state.Status() == games.Running && !m.think() {
			break
		}
		m.worker.finish(reply{Inputs: m.given})
	}
	return nil
}

func (m *hostedMatch) close() {
	for _, cleanup := range slices.Backward(m.cleanups) {
		cleanup()
	}
	m.cleanups = nil
}

// report sends the job's last reply. A worker that is spent leaves its bots as they are, since one may be running.
func (m *hostedMatch) report(spent bool) {
	played := &Played{Started: m.state != nil, Ticks: m.ticks()}
	answer := reply{Played: played, Spent: spent}
	if m.table != nil {
		if err := m.conclude(played); err != nil {
			answer.Error = err.Error()
		}
	}
	if !spent {
		m.close()
	}
	for _, s := range m.seats {
		s.log.flush()
	}
	for _, e := range m.entrants {
		e.report.Log = e.book.log()
		played.Reports = append(played.Reports, e.report)
	}
	played.CPU = cpuTime() - m.startCPU + m.otherCPU
	m.worker.finish(answer)
}

func (m *hostedMatch) conclude(played *Played) (err error) {
	played.Left = make([]bool, len(m.Setup.Seats))
	played.Result, played.Fingerprint = m.state.Result(), m.table.Fingerprint()
	if m.faulty != nil {
		m.forfeit(played)
	}
	recording := m.table.Replay()
	if recording == nil {
		return nil
	}
	recording.MatchID, recording.StartedAt, recording.Result = m.ID, time.Now().UnixMilli(), &played.Result
	if commit := buildinfo.Get().Commit; commit != nil {
		recording.Commit = *commit
	}
	played.Replay, err = recording.Encode()
	return err
}

// forfeit gives the match to the other side. Where a side is several entrants, only the faulty one is rated.
func (m *hostedMatch) forfeit(played *Played) {
	result := &played.Result
	result.End, result.Winner = games.Forfeit, 1-result.Seats[m.faulty.number].Side
	for number := range result.Seats {
		played.Left[number] = slices.Contains(m.faulty.entrant.Seats, number)
		if m.info.DealsSides && !played.Left[number] {
			result.Seats[number].Unrated = games.Forfeit
		}
	}
}
