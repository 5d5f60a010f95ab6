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
	filled     []filledKey // the game keys that the tree reads, and that may change in a life
	words      map[string]*tree.Word

	view       *wire.Snapshot // during Think
	now        int32
	eye        geom.Vec
	line       geom.Vec // the last that toward worked out
	lineView   angles
	round      int
	lastEvent  uint16
	anyEvent   bool
	skims      bool
	pathDebt   int
	ordered    angles // the view last asked for, before it was rounded to yaw and pitch
	yaw        wire.Yaw
	pitch      wire.Pitch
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

// Think runs the tree for one tick. view is the seat's snapshot; it is not kept. It fills in the command, but for its
// Sequence and ViewTick, and the cheats, which work only in a sandbox. It returns a line of team chat, which is empty
// or valid until the next tick.
func (b *Bot) Think(view *wire.Snapshot, cmd *wire.UserCmd, cheats *sim.Cheats) (say []byte) {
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
	if b.facing != b.ordered {
		b.ordered = b.facing
		b.yaw = wire.YawOf(b.facing.yaw)
		b.pitch = wire.PitchOf(b.facing.pitch)
	}
	cmd.Buttons = b.keys
	cmd.Yaw = b.yaw
	cmd.Pitch = b.pitch
	cmd.Weapon = b.weapon
	*cheats = b.cheats
	return b.chatSender.speak(b.now)
}

// needsFriendsInSight is the bit of tree.Behavior.Needs for a node that senses teammates.
const needsFriendsInSight = 1

// Skims reports whether the tree acts the same on a view from sim.World.Skim.
func (b *Bot) Skims() bool { return b.skims }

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
	for i, key := range gameKeys() {
		if slot := tree.GameSlot(i); key.fixed && a.Tree().Reads(slot) {
			key.fill(b, a.Key(slot))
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
	b.skims = t.Needs&needsFriendsInSight == 0
	b.skill = &t.Config.(*config)[b.options.Skill]
	b.agent.Reaction = tree.Ticks(b.skill.reactionTime)
	if log := b.options.Log; log != nil {
		b.agent.Log = func(where tree.Where, message string) {
			log(tree.Warning, fmt.Sprintf("%s (%v)", message, where))
		}
	}
	b.filled = b.filled[:0]
	for i, key := range gameKeys() {
		if slot := tree.GameSlot(i); t.Reads(slot) && !key.fixed {
			b.filled = append(b.filled, filledKey{slot, key.fill})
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
	for _, key := range b.filled {
		key.fill(b, a.Key(key.slot))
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
