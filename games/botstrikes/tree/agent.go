package tree

import "math/rand/v2"

const (
	entriesPerStep = 4 // comparing this many entries costs about as much as visiting a node
	listCapacity   = 8 // a list grows past this once at most for each doubling
)

// Body is the bot as its own view of the game shows it.
type Body interface {
	// Landmark finds a map point by its lower-case name. The answer holds for a life.
	Landmark(name string) (Entry, bool)
	// Teammate is where a living teammate, or the bot itself, is known to be.
	Teammate(seat int) (Vec, bool)
	// Vacant reports whether the bot sees the spot of an entry and nobody is there.
	Vacant(Entry) bool
}

// State is one bot's memory of one node. It is zeroed when the node is reset.
type State struct {
	Index int32
	Until int32
	Draw  float32
	// Kept survives resets, until the next spawn.
	Kept int32

	ranAt  int32 // the last tick on which it ran
	ran    bool  // run since the last reset
	passed bool  // its child passed the check
	warned bool  // in this life
}

// Starting reports, in the run pass, whether this is the node's first run since it was reset.
func (s *State) Starting() bool { return !s.ran }

// Agent runs a tree for one bot. The game sets the exported fields before each tick.
type Agent struct {
	Body     Body
	Now      int32 // the tick, above 0
	At       Vec
	Side     string // "T" or "CT", for tokens
	Reaction int32  // ticks from an event until the bot may react
	Present  uint8  // the game's own bits for what there is to sense
	Rand     *rand.Rand
	Log      func(where Where, message string) // may be nil
	Trace    *Trace                            // may be nil

	tree      *Tree
	states    []State
	live      []bool // by node: it or one below has started or run since the last reset
	done      []bool // by node: finished, as the child of a parallel that has not
	board     []Value
	steps     int
	scratch   []Entry
	place     Entry // what Position last gave, unless that was in a list
	placeName *Word // the text that place stands for

	team   *Team
	seat   int
	alive  bool
	born   int32
	shared map[cell]*sharedValue // this bot's copy of the team's state
	recent [16]openCell          // of shared, by the low bits of the cell
	inbox  []change
	locks  map[*Node]*claim
}

// NewAgent makes a bot's run of a tree, as a member of a team whose bots all run that tree. It is
// dead until Spawn.
func NewAgent(tree *Tree, team *Team, seat int, body Body, random *rand.Rand) *Agent {
	a := &Agent{
		Body: body, Rand: random, tree: tree, team: team, seat: seat,
		states:  make([]State, len(tree.Nodes)),
		live:    make([]bool, len(tree.Nodes)),
		done:    make([]bool, len(tree.Nodes)),
		board:   make([]Value, len(tree.names)),
		scratch: make([]Entry, 0, MaxEntries),
		shared:  map[cell]*sharedValue{},
		locks:   map[*Node]*claim{},
		inbox:   make([]change, 0, inboxCapacity),
	}
	entries := make([]Entry, len(tree.lists)*listCapacity)
	for i, slot := range tree.lists {
		a.board[slot].list = entries[i*listCapacity:][:0:listCapacity]
	}
	team.join(a)
	return a
}

// Tree is the tree that the agent runs.
func (a *Agent) Tree() *Tree { return a.tree }

// Spawn starts a life with fresh nodes and an empty blackboard.
func (a *Agent) Spawn() {
	a.Die()
	clear(a.states)
	for i := range a.board {
		a.board[i].Clear()
	}
	a.alive, a.born = true, a.Now
	a.placeName = nil
}

// Die stops every running node, which frees its locks.
func (a *Agent) Die() {
	a.reset(a.tree.Nodes[0])
	a.alive = false
}

// Tick runs both passes. It returns false if the tree ran out of steps, and the bot should idle.
// A dead bot only keeps up with its team.
func (a *Agent) Tick() bool {
	a.receive()
	a.steps = 0
	if a.Trace != nil {
		a.Trace.Failures = a.Trace.Failures[:0]
	}
	if a.alive && a.check() {
		a.run(a.tree.Nodes[0])
	}
	for i := 0; i < len(a.tree.watches) && a.steps <= MaxSteps; i++ {
		a.tree.watches[i](a)
	}
	return a.steps <= MaxSteps
}

// Spend counts work against the tick's budget, and reports whether there is any left.
func (a *Agent) Spend(steps int) bool {
	a.steps += steps
	return a.steps <= MaxSteps
}

// Forget drops what the bot knows of something that is publicly gone.
func (a *Agent) Forget(id int32) {
	gone := func(e *Entry) bool { return e.ID == id }
	for slot := range a.board {
		a.board[slot].drop(gone)
	}
	for _, v := range a.shared {
		v.drop(gone)
	}
	for i := range a.inbox {
		if gone(&a.inbox[i].entry) {
			a.inbox[i].op = nothing
		}
	}
}

// NeedNumber is Number for a node that cannot do without it.
func (a *Agent) NeedNumber(n *Node, e Expr) (float64, bool) {
	number, ok := a.Number(e)
	if !ok {
		a.missing(n, e)
	}
	return number, ok
}

// NeedPosition is Position for a node that cannot do without it.
func (a *Agent) NeedPosition(n *Node, e Expr) (*Entry, bool) {
	entry, ok := a.Position(e)
	if !ok {
		a.missing(n, e)
	}
	return entry, ok
}

// missing logs, once a life for each node, that a value cannot be worked out.
func (a *Agent) missing(n *Node, e Expr) {
	if s := &a.states[n.id]; !s.warned && a.Log != nil {
		s.warned = true
		word := e.word
		if held := a.text(e); held != nil {
			word = held
		}
		a.Log(n.Where, "Blackboard entry '"+printable(word.Text)+"' does not exist nor it is a valid entity name")
	}
}

// run is the second pass. Out of steps, it leaves everything running.
func (a *Agent) run(top *Node) Status {
	n := top
	a.steps += int(n.runCost)
	for n.choices != nil {
		n = n.choices[a.states[n.runID].Index]
		a.steps += int(n.runCost)
	}
	if a.steps > MaxSteps {
		return Running
	}
	s := &a.states[n.runID]
	s.ranAt = a.Now
	status := Success
	if n.run != nil {
		a.enliven(n.runID)
		status = n.run(a, s)
		s.ran = true
	}
	if status == Failure && a.Trace != nil {
		if failed := a.tree.Nodes[n.runID]; len(failed.Children) == 0 {
			a.Trace.fail(a, failed, true)
		}
	}
	if status != Running && a.live[top.id] {
		a.reset(top)
	}
	return status
}

// enliven marks the way from the root to a node that has state, so that a reset finds it.
func (a *Agent) enliven(id int32) {
	for ; !a.live[id]; id = a.tree.parents[id] {
		a.live[id] = true
	}
}

// RunChild runs a node's only child, or succeeds if it has none.
func (a *Agent) RunChild(n *Node) Status {
	if n.child == nil {
		return Success
	}
	return a.run(n.child)
}

func (a *Agent) reset(n *Node) {
	if !a.live[n.id] {
		return
	}
	a.steps += len(n.Children) / entriesPerStep
	for _, child := range n.Children {
		a.done[child.id] = false
		if a.live[child.id] {
			a.reset(child)
		}
	}
	s := &a.states[n.id]
	if s.ran && n.Reset != nil {
		n.Reset(a, s)
	}
	s.Index = 0
	s.Until = 0
	s.Draw = 0
	a.live[n.id] = false
	s.ran = false
	s.passed = false
}

// Between draws evenly from low to high.
func (a *Agent) Between(low, high float64) float64 {
	return low + float64((high-low)*a.Rand.Float64())
}
