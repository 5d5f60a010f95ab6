package tree

// The check pass is compiled to a graph of steps, each of which names the next. Control flow costs no calls then, and
// a node that only includes or wraps another has no step at all.

// A step is one part of the check pass. It is the size of a cache line.
type step struct {
	kind    stepKind
	negated bool    // of a test
	passed  bool    // for noteResult
	senses  uint8   // for callTestUnlessIdle
	cost    int16   // the nodes that begin here
	skipped int16   // the nodes that skip passes over
	id      int32   // of the node whose state it uses
	keys    [2]Slot // for chooseChild, the first is the index of the child
	reset   int32   // 1 + the id of the node that a failure resets, or 0

	test       func(*Agent, *State) bool
	pass, fail *step
	skip       *step // for callTestUnlessIdle and skipIfDone
	node       *Node // nil if a trace does not list the failure
}

// An exit is where a failed check goes on. A failure passes up through several nodes, and resets the highest.
type exit struct {
	to    *step
	reset int32 // as in a step
}

type stepKind uint8

const (
	callTest stepKind = iota
	callTestUnlessIdle
	testEmpty
	callStart
	chooseChild
	goToChild
	skipIfDone
	noteResult
	goOn
	passRoot
	failRoot
)

// linkRoot compiles the check pass of a whole tree.
func linkRoot(root *Node) *step {
	return root.link(&step{kind: passRoot}, root.caught(&step{kind: failRoot}))
}

// caught is the exit of a node whose failure goes no higher.
func (n *Node) caught(to *step) exit {
	if n.plain {
		return exit{to: to}
	}
	return exit{to, n.id + 1}
}

// link compiles the check of a node and of all under it, and returns its first step.
func (n *Node) link(pass *step, fail exit) *step {
	first := pass
	if n.linkChildren != nil {
		first = n.linkChildren(pass, fail)
	} else if n.child != nil {
		first = n.child.link(pass, fail)
	}
	if n.Test != nil || n.testsEmpty {
		first = n.linkTest(first, fail)
	}
	if n.Start != nil {
		first = &step{kind: callStart, node: n, id: n.id, pass: first}
	}
	if first == pass {
		first = &step{kind: goOn, pass: pass}
	}
	first.cost++
	return first
}

func (n *Node) linkTest(pass *step, fail exit) *step {
	s := &step{node: n, id: n.id, test: n.Test, negated: n.negated, keys: n.keys}
	s.pass, s.fail, s.reset = pass, fail.to, fail.reset
	switch {
	case n.testsEmpty:
		s.kind = testEmpty
	case n.idleWhileEmpty:
		s.kind = callTestUnlessIdle
		s.senses = n.senses
		s.skip = pass
		if pass.kind == callTestUnlessIdle && pass.keys == s.keys && pass.senses == 0 && n.child != nil {
			s.skip = pass.skip
			s.skipped = pass.cost + pass.skipped
		}
	}
	return s
}

// failure is a step that always fails. A trace blames the node, unless that is nil.
func failure(n *Node, fail exit) *step {
	return &step{node: n, test: func(*Agent, *State) bool { return false }, fail: fail.to, reset: fail.reset}
}

// check is the first pass. Out of steps, it fails and resets nothing.
func (a *Agent) check() bool {
	states, board := a.states, a.board
	for s := a.tree.firstStep; ; {
		a.steps += int(s.cost)
		if a.steps > MaxSteps {
			return false
		}
		holds := true
		switch s.kind {
		case callTestUnlessIdle:
			if a.Present&s.senses == 0 && board[s.keys[0]].Empty() && board[s.keys[1]].Empty() {
				a.steps += int(s.skipped)
				s = s.skip
				continue
			}
			fallthrough
		case callTest:
			holds = s.test(a, &states[s.id])
		case testEmpty:
			holds = board[s.keys[0]].Empty()
		case callStart:
			if !a.live[s.id] {
				a.enliven(s.id)
				s.node.Start(a, &states[s.id])
			}
		case chooseChild:
			if state, index := &states[s.id], int32(s.keys[0]); state.Index != index {
				a.reset(s.node.Children[state.Index])
				state.Index = index
			}
		case goToChild:
			s = s.node.childSteps[states[s.id].Index]
			continue
		case skipIfDone:
			if a.done[s.id] {
				s = s.skip
				continue
			}
		case noteResult:
			states[s.id].passed = s.passed
		case goOn:
		case passRoot:
			return true
		case failRoot:
			return false
		}
		if holds != s.negated {
			s = s.pass
			continue
		}
		if a.Trace != nil || s.reset > 0 && a.live[s.reset-1] {
			a.unwind(s)
		}
		s = s.fail
	}
}

// unwind records a failure, and resets what it fails.
func (a *Agent) unwind(s *step) {
	if s.node != nil {
		a.Trace.fail(a, s.node, false)
	}
	if s.reset > 0 && a.steps <= MaxSteps {
		a.reset(a.tree.Nodes[s.reset-1])
	}
}
