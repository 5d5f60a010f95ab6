// Package rules is the Crewrift simulation. It knows no wire and no picture.
//
// A slot is a seat, which fixes a player's colour and home. An index is a place in Game.Players,
// which fixes the order of play and of the voting grid. Methods take slots.
package rules

import (
	"fmt"
	"image"
	"slices"

	"github.com/arenad/arenad/games/crewrift/shipmap"
)

// Fixed numbers of the game.
const (
	MaxSeats = 16
	TickRate = 24

	None = -1 // no task, vote, player or tick
	Skip = -2 // a vote for nobody

	MeetingCallTicks  = 72
	voteClosingTicks  = 48
	ventCooldownTicks = 30
	idleTicks         = 480
)

// Player is one figure in the game.
type Player struct {
	Slot  int
	Name  string
	Color Color
	Role  Role // Crew until the deal
	Alive bool

	Pos, Home  image.Point
	Velocity   image.Point // in pixels / Config.MotionScale
	Carry      image.Point // the part of a pixel not yet moved, in the same unit
	FacingLeft bool

	Tasks        []int // station ids in dealt order; never modified
	TasksDone    int
	ActiveTask   int // or None
	TaskProgress int

	KillCooldown, VentCooldown int
	ButtonCalls                int // used in this game

	knownDead   bool // a meeting has shown it to everyone
	droppedAt   int  // tick, or None while connected
	lastMovedAt int
	chatReadyAt int // the chat limiter's state
	account     int // index into Game.accounts
	pad         pad
}

// Body is where a player was killed.
type Body struct {
	Slot  int
	Color Color
	Pos   image.Point
}

// Game is a table that plays one game after another. Its fields are for reading, by tools that may
// know everything; whatever works for a seat reads a View instead.
type Game struct {
	Config *Config
	Map    *shipmap.Map

	Round     int // counts lobbies, from 0
	Tick      int // since this round's lobby opened
	PlayTicks int // of the Playing phase, in this game
	Phase     Phase
	Players   []Player
	Bodies    []Body // oldest first
	TasksLeft int    // for the whole crew
	Meeting   Meeting
	Winner    Role   // in GameOver; NoRole for a draw
	Ending    Ending // in GameOver

	// OnEvent, if set, is told what happens. It must not change the game.
	OnEvent func(Event)

	seed        int64
	random      random
	timers      timers
	playStartAt int      // tick, or None
	imposters   int      // as dealt
	doneBy      []uint16 // for each station, a bit for each index that has done it
	gamesEnded  int
	ledger
}

// timers count down to the end of their phases.
type timers struct {
	start, gameInfo, roleReveal, meetingCall, voteClosing, voteResult, gameOver int
}

// New opens an empty lobby. The game keeps the config, which must not change afterwards.
func New(config *Config, m *shipmap.Map, seed int64) (*Game, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	if config.TasksPerPlayer > len(m.Tasks) {
		return nil, fmt.Errorf("tasksPerPlayer is %d, but the map has only %d task stations",
			config.TasksPerPlayer, len(m.Tasks))
	}
	g := &Game{Config: config, Map: m, seed: seed, random: newRandom(seed)}
	g.openLobby(0)
	return g, nil
}

// Restart abandons the game for an empty lobby with the next seed. Accounts are kept.
func (g *Game) Restart() {
	g.seed++
	g.random = newRandom(g.seed)
	g.openLobby(g.Round + 1)
}

func (g *Game) openLobby(round int) {
	*g = Game{
		Config: g.Config, Map: g.Map, OnEvent: g.OnEvent, Round: round,
		Players: make([]Player, 0, g.Config.Needed()), Bodies: make([]Body, 0, MaxSeats),
		seed: g.seed, random: g.random, gamesEnded: g.gamesEnded, ledger: g.ledger,
		playStartAt: None, doneBy: make([]uint16, len(g.Map.Tasks)),
	}
}

// Clone copies the game, without its listener.
func (g *Game) Clone() *Game {
	c := *g
	c.OnEvent = nil
	c.Players = slices.Clone(g.Players)
	c.Bodies = slices.Clone(g.Bodies)
	c.doneBy = slices.Clone(g.doneBy)
	c.accounts = slices.Clone(g.accounts)
	c.Meeting.Votes, c.Meeting.Cursors = slices.Clone(g.Meeting.Votes), slices.Clone(g.Meeting.Cursors)
	c.Meeting.Chat = slices.Clone(g.Meeting.Chat)
	return &c
}

// Index is the place of a slot's player in Players, or None.
func (g *Game) Index(slot int) int {
	if uint(slot) < uint(len(g.Players)) && g.Players[slot].Slot == slot {
		return slot // as at any full table that is in slot order
	}
	for i := range g.Players {
		if g.Players[i].Slot == slot {
			return i
		}
	}
	return None
}

// Player is the player in a slot, or nil. The pointer lasts until someone joins or leaves.
func (g *Game) Player(slot int) *Player {
	if i := g.Index(slot); i != None {
		return &g.Players[i]
	}
	return nil
}

// Decided reports that the last game of the table has ended.
func (g *Game) Decided() bool { return g.Config.MaxGames > 0 && g.gamesEnded >= g.Config.MaxGames }

// Finished reports that the closing screen of the last game has been shown, too.
func (g *Game) Finished() bool { return g.Decided() && g.timers.gameOver <= 1 }

func (g *Game) inProgress() bool { return g.Phase != Lobby && g.Phase != GameOver }

// Step runs one tick: the work of the phase that the tick starts in, and no more.
func (g *Game) Step() {
	if g.Finished() {
		return
	}
	g.Tick++
	g.earned = [MaxSeats]int32{}
	for i := range g.Players {
		g.Players[i].pad.sample()
	}
	if g.inProgress() && g.checkDisconnects() {
		return
	}
	switch g.Phase {
	case Lobby:
		g.stepLobby()
	case GameInfo:
		if countDown(&g.timers.gameInfo) {
			g.revealRoles()
		}
	case RoleReveal:
		if countDown(&g.timers.roleReveal) {
			g.startPlay()
		}
	case Playing:
		g.stepPlaying()
	case MeetingCall:
		if countDown(&g.timers.meetingCall) {
			g.openVoting()
		}
		g.checkTimeLimit()
	case Voting:
		g.stepVoting()
	case VoteResult:
		if countDown(&g.timers.voteResult) {
			g.applyVote()
			g.checkWin()
		}
		g.checkTimeLimit()
	case GameOver:
		if countDown(&g.timers.gameOver) {
			g.openLobby(g.Round + 1)
		}
	}
}

func countDown(timer *int) (ended bool) {
	*timer--
	return *timer <= 0
}

func (g *Game) enter(phase Phase) {
	g.Phase = phase
	g.emit(Event{Type: "phase", Slot: None, Target: None, Text: phase.String()})
}

func (g *Game) stepLobby() {
	if g.checkNoShows() {
		return
	}
	if len(g.Players) < g.Config.Needed() {
		g.timers.start = 0
		return
	}
	waits := g.Config.StartWaitTicks > 0
	if waits && g.timers.start == 0 {
		g.timers.start = g.Config.StartWaitTicks
	}
	if waits && !countDown(&g.timers.start) {
		return
	}
	g.deal()
	if waits && g.Config.GameInfoTicks > 0 {
		g.timers.gameInfo = g.Config.GameInfoTicks
		g.enter(GameInfo)
		return
	}
	g.revealRoles()
}

func (g *Game) revealRoles() {
	g.timers.roleReveal = g.Config.RoleRevealTicks
	if g.timers.roleReveal > 0 {
		g.enter(RoleReveal)
		return
	}
	g.startPlay()
}

func (g *Game) startPlay() {
	g.playStartAt = g.Tick
	for i := range g.Players {
		g.Players[i].lastMovedAt = g.Tick
	}
	g.enter(Playing)
}

func (g *Game) checkWin() {
	var living [Imposter + 1]int
	for i := range g.Players {
		if p := &g.Players[i]; p.Alive {
			living[p.Role]++
		}
	}
	switch {
	case g.imposters > 0 && living[Imposter] == 0:
		g.end(Crew, ByEjection)
	case g.imposters > 0 && living[Imposter] >= living[Crew]:
		g.end(Imposter, ByNumbers)
	case g.TasksLeft == 0:
		g.end(Crew, ByTasks)
	}
}

func (g *Game) checkTimeLimit() {
	switch {
	case g.Phase == GameOver || g.Config.MaxTicks == 0 || g.PlayTicks < g.Config.MaxTicks:
	case g.Config.TimeLimitDraws:
		g.end(NoRole, ByTime)
	default:
		g.end(Crew, ByTime)
	}
}

func (g *Game) end(winner Role, ending Ending) {
	g.Winner, g.Ending = winner, ending
	g.timers.gameOver = g.Config.GameOverTicks
	g.gamesEnded++
	g.payWinners()
	g.enter(GameOver)
	g.emit(Event{Type: "game_over", Slot: None, Target: None, Role: winner, Text: string(ending)})
}

// Event is something that happened. Events are derived from the game and never affect it.
type Event struct {
	Type   string
	Slot   int // who did it, or None
	Target int // the slot it was done to, or None
	Role   Role
	Text   string
	Tasks  []int
}

func (g *Game) emit(event Event) {
	if g.OnEvent != nil {
		g.OnEvent(event)
	}
}
