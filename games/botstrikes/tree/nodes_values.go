package tree

// valueNodes test and set single values on the blackboard.
var valueNodes = []Def{
	{
		Name: "condition_is_empty", Keys: []Key{Name("input").Must(), Bool("global")}, Build: buildIsEmpty,
		Doc: "The key is missing or an empty list; a stored 0 is not empty. With `global`, the flag of that name " +
			"is not raised.",
	},
	{
		Name: "condition_is_equal", Keys: comparisonKeys, Build: buildIsEqual,
		Doc: "Both are the same number or the same text.",
	},
	ordering("condition_is_greater", "greater than", func(x, y float64) bool { return x > y }),
	ordering("condition_is_greater_equal", "at least", func(x, y float64) bool { return x >= y }),
	ordering("condition_is_less", "less than", func(x, y float64) bool { return x < y }),
	ordering("condition_is_less_equal", "at most", func(x, y float64) bool { return x <= y }),
	{
		Name: "condition_distance_less", Build: buildDistanceLess, passive: true,
		Keys: []Key{Position("input").Must(), Float("distance_threshold_min"), Float("distance_threshold_max")},
		Doc:  "`input` is nearer than a distance drawn between the bounds.",
	},
	{
		Name: "decorator_random_int", Keys: []Key{Int("min"), Int("max"), Name("output").Must()}, Build: buildRandomInt,
		Doc: "Writes an integer from `min` to `max`, both included, as it starts.",
	},
	{
		Name: "decorator_remove_key", Keys: []Key{Name("input").Must()}, Build: buildRemoveKey,
		Doc: "Deletes a key in the check pass.",
	},
	{
		Name: "action_set_value_float", Keys: []Key{String("key").Must(), Number("value").Must()}, Build: buildSetFloat,
		worksInCheck: true,
		Doc:          "Stores a number in the check pass. Write `key` as a literal, `\"'Name'\"`.",
	},
	{
		Name: "action_set_value_vector", Keys: []Key{String("key").Must(), Position("value").Must()},
		Build:        buildSetVector,
		worksInCheck: true,
		Doc:          "Stores a position in the check pass. Write `key` as a literal, `\"'Name'\"`.",
	},
}

var comparisonKeys = []Key{
	{Name: "source", Type: operandType, Required: true}, {Name: "destination", Type: operandType, Required: true},
}

func buildIsEmpty(g Args) Behavior {
	if g.Bool("global") {
		flag := newCell(flags, missingSlot, g.Label("input"))
		return Behavior{Test: func(a *Agent, _ *State) bool { return int32(a.cell(flag).number) <= a.Now }}
	}
	return Behavior{testsEmpty: true, keys: [2]Slot{g.In("input")}}
}

// operand works out one side of an equality: a text, a number, or neither.
func (a *Agent) operand(e Expr) (text *Word, number float64, isNumber bool) {
	switch {
	case !e.literal:
		v := &a.board[e.word.slot]
		return v.word, v.number, v.isNumber
	case e.word.isNumber:
		return nil, e.word.number, true
	}
	return e.word, 0, false
}

func buildIsEqual(g Args) Behavior {
	source := g.Expr("source")
	destination := g.Expr("destination")
	if key, wanted := source.word.slot, destination.word; !source.literal && destination.literal {
		return keyEquals(key, wanted)
	}
	return Behavior{Test: func(a *Agent, _ *State) bool {
		text, number, isNumber := a.operand(source)
		otherText, otherNumber, otherIsNumber := a.operand(destination)
		if text != nil && otherText != nil {
			return text.Text == otherText.Text
		}
		return isNumber && otherIsNumber && number == otherNumber
	}}
}

// keyEquals is the usual equality, of a key and a literal.
func keyEquals(key Slot, literal *Word) Behavior {
	number, text := literal.number, literal.Text
	if literal.isNumber {
		return Behavior{Test: func(a *Agent, _ *State) bool {
			return a.board[key].isNumber && a.board[key].number == number
		}}
	}
	return Behavior{Test: func(a *Agent, _ *State) bool {
		held := a.board[key].word
		return held != nil && held.Text == text
	}}
}

func ordering(name, relation string, holds func(x, y float64) bool) Def {
	build := func(g Args) Behavior {
		source := g.Expr("source")
		destination := g.Expr("destination")
		return Behavior{Test: func(a *Agent, _ *State) bool {
			x, xKnown := a.Number(source)
			y, yKnown := a.Number(destination)
			return xKnown && yKnown && holds(x, y)
		}}
	}
	return Def{
		Name:  name,
		Keys:  comparisonKeys,
		Build: build,
		Doc:   "Both are numbers, and `source` is " + relation + " `destination`.",
	}
}

func buildDistanceLess(g Args) Behavior {
	input := g.Position("input")
	low := g.Float("distance_threshold_min")
	high := max(low, g.Float("distance_threshold_max"))
	return Behavior{
		Start: func(a *Agent, s *State) { s.Draw = float32(a.Between(low, high)) },
		Test: func(a *Agent, s *State) bool {
			entry, ok := a.Position(input)
			return ok && a.At.Distance(entry.At) < s.Draw
		},
	}
}

func buildRandomInt(g Args) Behavior {
	low := int64(g.Int("min"))
	high := int64(g.Int("max"))
	output := g.Out("output")
	if high < low {
		g.Report(Warning, "max", `"max" is below "min", so the result is always %d`, low)
		high = low
	}
	return Behavior{Start: func(a *Agent, _ *State) {
		a.board[output].SetNumber(float64(low + a.Rand.Int64N(high-low+1)))
	}}
}

func buildRemoveKey(g Args) Behavior {
	input := g.Label("input")
	if g.ownedByGame("input", input) {
		return Behavior{}
	}
	return Behavior{Test: func(a *Agent, _ *State) bool {
		a.board[input].Clear()
		return true
	}}
}

// targetKey compiles the key of an action_set_value node, which is itself worked out at run time.
// known is its slot if it is a literal.
func targetKey(g Args) (find func(*Agent) *Value, known Slot) {
	n := g.Node
	key := g.Expr("key")
	firstFree := GameSlot(g.file.c.tree.gameKeys)
	if key.literal {
		slot := g.Out("key")
		return func(a *Agent) *Value { return &a.board[slot] }, slot
	}
	g.file.c.usage.indirect = append(g.file.c.usage.indirect, key.word.slot)
	return func(a *Agent) *Value {
		if word := a.text(key); word != nil && word.slot >= firstFree {
			return &a.board[word.slot]
		}
		a.missing(n, key)
		return &a.board[discardSlot]
	}, discardSlot
}

// succeed is the run pass of an action whose work is done in the check pass.
func succeed(*Agent, *State) Status { return Success }

func buildSetFloat(g Args) Behavior {
	n, value := g.Node, g.Expr("value")
	target, _ := targetKey(g)
	return Behavior{Run: succeed, Test: func(a *Agent, _ *State) bool {
		if number, ok := a.NeedNumber(n, value); ok {
			target(a).SetNumber(number)
		}
		return true
	}}
}

func buildSetVector(g Args) Behavior {
	n, value := g.Node, g.Position("value")
	target, slot := targetKey(g)
	g.constant(slot, "value", value.word)
	return Behavior{Run: succeed, Test: func(a *Agent, _ *State) bool {
		if found, ok := a.NeedPosition(n, value); ok {
			entry := *found
			entry.Time = a.Now
			if entry.Kind != Point {
				entry = Entry{At: entry.At, Height: entry.Height, Time: a.Now}
			}
			target(a).SetEntry(entry)
		}
		return true
	}}
}
