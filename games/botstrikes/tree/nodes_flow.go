package tree

import "slices"

// flowNodes decide what runs and for how long.
var flowNodes = []Def{
	{
		Name: "selector", Build: buildSelector, passive: true,
		Doc: "Runs the first child that passes its check, and reports its result. An earlier child that starts to " +
			"pass interrupts a later one.",
	},
	{
		Name: "sequencer", Build: buildSequencer,
		Doc: "Runs its children in order, one a tick at most, and fails as soon as one does. Only the current " +
			"child is checked.",
	},
	{
		Name: "parallel", Keys: []Key{Bool("succeed_after_first")}, Build: buildParallel, passive: true,
		Doc: "Runs all its children, and fails as soon as one does. It succeeds when all have, or the first. A " +
			"finished child that only senses or tests is still checked.",
	},
	{
		Name: "subtree", Build: buildSubtree,
		Keys: []Key{
			Text("file").Must(), Text("name").Must(),
			Record("params", Name("key").Must(), Key{Name: "value", Type: paramType}.Must()).Array(),
		},
		Doc: "Writes `params` to the blackboard as it starts, and runs the node in another file.",
	},
	{
		Name: "decorator_repeat", Keys: []Key{Int("amount")}, Build: buildRepeat,
		Doc: "Starts its child again on the tick after it ends, whatever the result. With `amount`, it reports the " +
			"result of that many runs' last.",
	},
	{
		Name: "decorator_succeed", Keys: []Key{Bool("negated")}, Build: buildSucceed, passive: true,
		Fails: "it is negated, so it only updates the blackboard",
		Doc: "Runs its child if that passes its check, then succeeds. Negated, it checks the child and then fails " +
			"its own check.",
	},
	{
		Name: "decorator_invert", Build: buildInvert, passive: true, Fails: "its child passed",
		Doc: "Passes and succeeds exactly when its child fails its check.",
	},
	{
		Name: "decorator_maybe", Keys: []Key{Float("chance").Or(0.5)}, Build: buildMaybe,
		Doc: "Runs its child with a `chance` from 0 to 1, and otherwise succeeds without it.",
	},
	{
		Name: "decorator_wait_success", Keys: []Key{Float("timeout")}, Build: buildWaitSuccess,
		Fails: "the timeout passed",
		Doc:   "Tries its child on each tick until it succeeds. Fails after `timeout` seconds, if that is above 0.",
	},
	{
		Name: "decorator_run_once", Keys: []Key{Domain("domain"), Int("max_attempts").Or(1)}, Build: buildRunOnce,
		Fails: "its child has finished or has no attempt left",
		Doc: "Lets its child start `max_attempts` times in a life, and never again once it has finished. With " +
			"`domain`, the team shares the count for the round.",
	},
	{
		Name: "action_wait", Build: buildWait,
		Keys: []Key{
			Number("wait_time_min"), Number("wait_time_max"), Number("wait_modulo_tick_mod"),
			Number("wait_modulo_tick_add"),
		},
		Doc: "Waits for a time between the bounds. With a modulus, it then waits for a tick with that remainder.",
	},
}

func buildSelector(g Args) Behavior {
	n, children := g.Node, g.Node.Children
	for i, child := range children {
		if child.Def.Name == "decorator_maybe" && i < len(children)-1 {
			g.file.c.report(Warning, child.Where,
				"decorator_maybe succeeds on a miss too, so the selector does not go on; for a random branch use "+
					"decorator_random_int and a condition")
		}
	}
	return Behavior{
		linkChildren: func(pass *step, fail exit) *step {
			if len(children) == 0 {
				return failure(nil, fail)
			}
			var first *step
			for i, child := range slices.Backward(children) {
				if first != nil {
					fail = child.caught(first)
				}
				choose := &step{kind: chooseChild, node: n, id: n.id, keys: [2]Slot{Slot(i)}, pass: pass}
				first = child.link(choose, fail)
			}
			return first
		},
		selects: true,
	}
}

func buildSequencer(g Args) Behavior {
	n, children := g.Node, g.Node.Children
	if len(children) == 0 {
		return Behavior{}
	}
	return Behavior{
		linkChildren: func(pass *step, fail exit) *step {
			for _, child := range children {
				n.childSteps = append(n.childSteps, child.link(pass, fail))
			}
			return &step{kind: goToChild, node: n, id: n.id}
		},
		Run: func(a *Agent, s *State) Status {
			status := a.run(children[s.Index])
			if status != Success || int(s.Index) == len(children)-1 {
				return status
			}
			s.Index++
			return Running
		},
	}
}

func buildParallel(g Args) Behavior {
	children, afterFirst := g.Node.Children, g.Bool("succeed_after_first")
	return Behavior{
		linkChildren: func(pass *step, fail exit) *step {
			first := pass
			for _, child := range slices.Backward(children) {
				next := first
				first = child.link(next, fail)
				if !child.watches {
					first = &step{kind: skipIfDone, id: child.id, pass: first, skip: next}
				}
			}
			if first != pass {
				first.cost += int16(len(children) / entriesPerStep)
			}
			return first
		},
		Run: func(a *Agent, _ *State) Status {
			result := Success
			for _, child := range children {
				if a.done[child.id] {
					continue
				}
				switch status := a.run(child); {
				case status == Running:
					result = Running
				case status == Failure || afterFirst:
					return status
				default:
					a.done[child.id] = true
				}
			}
			return result
		},
	}
}

func buildSubtree(g Args) Behavior {
	type param struct {
		slot  Slot
		value Value
	}
	n := g.Node
	var params []param
	for _, item := range g.Each("params") {
		fields := item.Record("params")
		p := param{slot: fields.Out("key")}
		if word := fields.expr("value").word; word.Text == "" && word.isNumber {
			p.value.SetNumber(word.number)
		} else {
			p.value.SetText(word)
			fields.constant(p.slot, "value", word)
		}
		params = append(params, p)
	}
	if len(params) == 0 {
		return Behavior{}
	}
	// Another inclusion that is only checked writes its parameters too. Putting ours back lets one
	// module stand twice in a selector or a parallel.
	write := func(a *Agent, all bool) {
		a.Spend(len(params))
		for _, p := range params {
			if v := &a.board[p.slot]; all || v.setBy != 0 && (v.setBy <= n.id || v.setBy > n.end) {
				v.SetText(p.value.word)
				v.number = p.value.number
				v.isNumber = p.value.isNumber
				v.setBy = n.id + 1
			}
		}
	}
	return Behavior{
		Start: func(a *Agent, _ *State) { write(a, true) },
		Test:  func(a *Agent, _ *State) bool { write(a, false); return true },
		Run:   func(a *Agent, _ *State) Status { write(a, false); return a.RunChild(n) },
	}
}

func buildRepeat(g Args) Behavior {
	child, amount := g.Node.child, g.Int("amount")
	if child == nil {
		return Behavior{}
	}
	return Behavior{Run: func(a *Agent, s *State) Status {
		status := a.run(child)
		if status != Running && amount > 0 {
			s.Index++
			if s.Index == amount {
				return status
			}
		}
		return Running
	}}
}

// tryChild checks a child without letting it decide.
func tryChild(n *Node) func(*step, exit) *step {
	return func(pass *step, _ exit) *step {
		failed := &step{kind: noteResult, id: n.id, pass: pass}
		if n.child == nil {
			return failed
		}
		return n.child.link(&step{kind: noteResult, id: n.id, passed: true, pass: pass}, n.child.caught(failed))
	}
}

// firstRunningAction finds an action below a node that does its work when it is run, not when it is checked.
func firstRunningAction(n *Node) *Node {
	for _, child := range n.Children {
		if child.Def.Class() == Action && child.Run != nil && !child.Def.worksInCheck {
			return child
		}
		if action := firstRunningAction(child); action != nil {
			return action
		}
	}
	return nil
}

func buildSucceed(g Args) Behavior {
	n, try := g.Node, tryChild(g.Node)
	if g.Bool("negated") {
		if action := firstRunningAction(n); action != nil {
			g.file.Report(Warning, n.source.Pos,
				"a negated decorator_succeed only checks its child, so the %s under it "+
					"can never run; remove negated, or move the action out", action.Def.Name)
		}
		return Behavior{linkChildren: func(_ *step, fail exit) *step {
			return try(failure(n, fail), fail)
		}}
	}
	return Behavior{linkChildren: try, Run: func(a *Agent, s *State) Status {
		if !s.passed {
			return Success
		}
		if status := a.run(n.child); status == Running {
			return Running
		}
		return Success
	}}
}

func buildInvert(g Args) Behavior {
	n := g.Node
	return Behavior{
		linkChildren: func(pass *step, fail exit) *step {
			if n.child == nil {
				return pass
			}
			return n.child.link(failure(n, fail), n.child.caught(pass))
		},
		Run: func(*Agent, *State) Status { return Success },
	}
}

func buildMaybe(g Args) Behavior {
	n, child, chance := g.Node, g.Node.child, g.Float("chance")
	return Behavior{
		Start: func(a *Agent, s *State) { s.passed = a.Rand.Float64() < chance && child != nil },
		linkChildren: func(pass *step, fail exit) *step {
			if child == nil {
				return pass
			}
			drawn := func(_ *Agent, s *State) bool { return s.passed }
			return &step{id: n.id, test: drawn, pass: child.link(pass, fail), fail: pass}
		},
		Run: func(a *Agent, s *State) Status {
			if s.passed {
				return a.run(child)
			}
			return Success
		},
	}
}

func buildWaitSuccess(g Args) Behavior {
	n, timeout := g.Node, g.Ticks("timeout")
	return Behavior{linkChildren: tryChild(n), Run: func(a *Agent, s *State) Status {
		if s.Starting() {
			s.Until = a.Now + timeout
		}
		switch {
		case n.child == nil || s.passed && a.run(n.child) == Success:
			return Success
		case timeout > 0 && a.Now >= s.Until:
			a.Trace.fail(a, n, true)
			return Failure
		}
		return Running
	}}
}

func buildRunOnce(g Args) Behavior {
	n := g.Node
	domain := g.Domain("domain")
	limit := g.Int("max_attempts")
	// starts is the count that applies; finishing sets it to the limit.
	starts := func(a *Agent, s *State) *int32 {
		if domain.word != nil {
			if c, shared := a.cellIn(attempts, domain, missingSlot); shared {
				return &a.team.claim(c).count
			}
		}
		return &s.Kept
	}
	return Behavior{
		Test: func(a *Agent, s *State) bool { return s.ran || *starts(a, s) < limit },
		Run: func(a *Agent, s *State) Status {
			if s.Starting() {
				*starts(a, s)++
			}
			status := a.RunChild(n)
			if status != Running {
				*starts(a, s) = MaxNumber
			}
			return status
		},
	}
}

func buildWait(g Args) Behavior {
	n := g.Node
	low := g.Expr("wait_time_min")
	high := g.Expr("wait_time_max")
	modulus := g.Expr("wait_modulo_tick_mod")
	remainder := g.Expr("wait_modulo_tick_add")
	number := func(a *Agent, e Expr) float64 {
		value, _ := a.NeedNumber(n, e)
		return value
	}
	return Behavior{Run: func(a *Agent, s *State) Status {
		if s.Starting() {
			least := number(a, low)
			s.Until = a.Now + Ticks(a.Between(least, max(least, number(a, high))))
			if m := int64(number(a, modulus)); m > 0 {
				s.Until += int32(((int64(number(a, remainder))-int64(s.Until))%m + m) % m)
			}
		}
		if a.Now < s.Until {
			return Running
		}
		return Success
	}}
}
