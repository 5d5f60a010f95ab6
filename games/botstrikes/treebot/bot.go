package treebot

import (
	"fmt"
	"math/rand/v2"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/nav"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/sim"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// The sides, as trees name them.
const (
	attackers = "T"
	defenders = "CT"
)

// Orders are what a bot wants for one tick.
type Orders struct {
	Cmd    wire.UserCmd // without Sequence and ViewTick
	Say    []byte       // a line of team chat, or empty; valid until the next tick
	Cheats sim.Cheats   // only in a sandbox
}

// A Bot runs a tree for one seat.
type Bot struct {
	// Trace, if set, collects why nodes fail.
	Trace *tree.Trace

	matchState *MatchState
	options    Options
	seat       uint8
	team       wire.Team
	random     *rand.Rand
	follower   nav.Follower
	agent      *tree.Agent
	skill      *skill
	filled     []int // the game keys that the tree reads
	words      map[string]*tree.Word

	view       *wire.Snapshot // during Think
	now        int32
	eye        geom.Vec
	round      int
	lastEvent  uint16
	anyEvent   bool
	pathDebt   int
	chatSender chatSender

	life
	requests
}

// life is what a bot forgets when it spawns.
type life struct {
	alive               bool
	spawnedAt           geom.Vec
	sideWord, spawnWord *tree.Word
	weapon              wire.Weapon // the one last selected
	bombInHand          bool
	crouched            bool
	warnedOfBudget      bool
	facing              angles // the view last asked for
	senses              senses
	aim                 aim
	glance              glance
	walk                walk
	trigger             trigger
}

// requests are what the running nodes ask for in one tick. A later node overwrites an earlier one.
type requests struct {
	keys   wire.Buttons
	move   moveRequest
	look   lookRequest
	cheats sim.Cheats
}

// Think runs the tree for one tick. view is the seat's snapshot; it is not kept.
func (b *Bot) Think(view *wire.Snapshot) Orders {
	b.view = view
	b.now = int32(view.Player.Tick) + 1
	b.requests = requests{}
	b.chatSender.line = b.chatSender.line[:0]
	b.follow()
	b.readEvents()
	if b.alive {
		b.live()
	} else {
		b.agent.Tick()
	}
	cmd := wire.UserCmd{
		Buttons: b.keys, Yaw: wire.YawOf(b.facing.yaw), Pitch: wire.PitchOf(b.facing.pitch),
		Weapon: b.weapon,
	}
	return Orders{Cmd: cmd, Say: b.chatSender.speak(b.now), Cheats: b.cheats}
}

// follow keeps up with spawns, deaths and rounds.
func (b *Bot) follow() {
	b.agent.Now = b.now
	switch p := &b.view.Player; {
	case p.Alive && (!b.alive || b.round != int(b.view.Round.Number)):
		b.spawn()
	case !p.Alive && b.alive:
		b.alive = false
		b.agent.Die()
	}
}

func (b *Bot) spawn() {
	if t := b.options.Tree(); t != b.agent.Tree() && (!b.options.Rated || t.CheckRated() == nil) {
		b.agent.Leave()
		b.load(t)
	}
	p, a := &b.view.Player, b.agent
	b.round = int(b.view.Round.Number)
	a.Now = b.now
	a.Side = b.sideOf(p.Team)
	a.EnterRound(b.round)
	a.Spawn()
	b.follower.Reset()
	b.life = life{alive: true, spawnedAt: p.Position, facing: b.realView(), sideWord: b.words[a.Side]}
	for _, point := range b.matchState.landmarks {
		if point.Position.Dist(p.Position) < 0.1 {
			b.spawnWord = b.words[point.Name]
		}
	}
	if b.options.Log != nil {
		b.options.Log(tree.Note, fmt.Sprintf("Loaded behavior tree '%s'", a.Tree().File))
	}
}

func (b *Bot) load(t *tree.Tree) {
	key := teamKey{tree: t, owner: b.options.Owner, rated: b.options.Rated, team: b.team}
	if key.team == wire.NoTeam {
		key.seat = b.seat
	}
	b.agent = tree.NewAgent(t, b.matchState.team(key), int(b.seat), b, b.random)
	b.skill = &t.Config.(*config)[b.options.Skill]
	b.agent.Reaction = tree.Ticks(b.skill.reactionTime)
	if log := b.options.Log; log != nil {
		b.agent.Log = func(where tree.Where, message string) {
			log(tree.Warning, fmt.Sprintf("%s (%v)", message, where))
		}
	}
	b.filled = b.filled[:0]
	for i := range gameKeys() {
		if t.Reads(tree.GameSlot(i)) {
			b.filled = append(b.filled, i)
		}
	}
	b.words = map[string]*tree.Word{attackers: t.Word(attackers), defenders: t.Word(defenders)}
	for _, spawns := range b.matchState.level.Spawns {
		for _, point := range spawns {
			if point.Name != "" {
				b.words[point.Name] = t.Word(point.Name)
			}
		}
	}
}

// A bot may search this many areas for paths in a tick, and run this far ahead of that.
const (
	pathAllowance = 64
	maxPathDebt   = 8192
)

func (b *Bot) live() {
	p, a := &b.view.Player, b.agent
	b.eye = physics.Eye(p.Position, p.Crouched)
	a.At = ToTree(p.Position)
	a.Trace = b.Trace
	b.sense()
	b.bombInHand = b.bombInHand && b.carriesBomb()
	if len(b.filled) > 0 {
		keys := gameKeys()
		for _, i := range b.filled {
			keys[i].fill(b, a.Key(tree.GameSlot(i)))
		}
	}
	b.pathDebt = max(0, b.pathDebt-pathAllowance)
	if !a.Tick() || b.pathDebt > maxPathDebt {
		b.requests, b.chatSender.line = requests{}, b.chatSender.line[:0]
		if !b.warnedOfBudget && b.options.Log != nil {
			b.options.Log(tree.Warning, fmt.Sprintf("Tree '%s' is over its budget of work for a tick, so the bot idles",
				a.Tree().File))
		}
		b.warnedOfBudget = true
		return
	}
	b.turn()
	b.step()
	if b.crouched {
		b.keys |= wire.Crouch
	}
}

// sideOf names a team's side in this round, or returns "" for no team.
func (b *Bot) sideOf(team wire.Team) string {
	switch team {
	case wire.NoTeam:
		return ""
	case max(b.view.Round.Attackers, wire.Team1):
		return attackers
	}
	return defenders
}

// Insight is what a bot is doing, for a tool to show or draw. Positions are the map's.
type Insight struct {
	Tree        string     `json:"tree"`
	Skill       string     `json:"skill"`
	Running     []string   `json:"running"`      // each running action, under its subtrees' names
	Path        []geom.Vec `json:"path"`         // the corners still ahead
	HidingSpots []Spot     `json:"hiding_spots"` // those that the bot is considering
}

// Spot is a hiding spot as one bot knows it.
type Spot struct {
	Position geom.Vec `json:"position"`
	Cleared  bool     `json:"cleared"`
	Next     bool     `json:"next"` // the one that it means to clear next
}

// Insight describes the latest tick. It allocates.
func (b *Bot) Insight() Insight {
	insight := Insight{Tree: b.agent.Tree().File, Skill: Skills[b.options.Skill]}
	if !b.alive {
		return insight
	}
	insight.HidingSpots = b.hidingSpots()
	for _, action := range b.agent.Running() {
		insight.Running = append(insight.Running, action.Branch())
	}
	if b.move.node != nil {
		for _, waypoint := range b.follower.Path() {
			insight.Path = append(insight.Path, waypoint.Position)
		}
	}
	return insight
}

// Agent is the bot's run of its tree, for tools to read. It is nil while the bot is dead.
func (b *Bot) Agent() *tree.Agent {
	if !b.alive {
		return nil
	}
	return b.agent
}
