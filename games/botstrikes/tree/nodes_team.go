package tree

import (
	"fmt"
	"slices"
)

// teamNodes share state between bots.
var teamNodes = []Def{
	{
		Name: "action_set_global_flag", Keys: []Key{
			String("name").Must(), Float("expiration_time_min"), Float("expiration_time_max"),
		}, Build: buildSetFlag,
		Doc: "Raises a flag for the team, for a time between the bounds, or for the round if both are left out.",
	},
	{
		Name: "action_set_global_counter", Keys: counterKeys, Build: buildSetCounter,
		Doc: "Sets one of the team's counters.",
	},
	{
		Name: "action_compare_global_counter", Keys: counterKeys, Build: buildCompareCounter,
		Fails: "the counter has another value",
		Doc:   "Passes its check only if the counter, 0 until set, equals `input_value`.",
	},
	{
		Name: "decorator_dec_global_counter", Keys: counterKeys[:1], Build: buildDecCounter,
		Doc: "Takes 1 from a counter as it starts to run, but not below 0.",
	},
	{
		Name: "decorator_try_lock", Keys: []Key{Domain("domain")}, Build: buildLock,
		Fails: "another bot holds the lock",
		Doc:   "Holds the lock named `domain` while its child runs. Fails its check while another bot holds it.",
	},
	{
		Name: "decorator_tag_entity", Build: buildTag,
		Keys: []Key{
			Name("input").Must(), Name("output").Must(), Float("expiration_time").Or(1), Enum("operation_type",
				"BT_DECORATOR_TAG_ENTITY_SET", "BT_DECORATOR_TAG_ENTITY_CLEAR"),
		},
		Doc: "Keeps this bot's tag on the first entry of `input` while it runs, and for `expiration_time` after; " +
			"or clears that tag in the check pass.",
	},
	{
		Name: "decorator_tag_threshold", Build: buildTagThreshold,
		Fails: "the number of tags is on the wrong side of the amount",
		Keys: []Key{
			Name("entity_input").Must(), Name("tagged_entities_input").Must(), Int("amount"), Enum("check_type",
				"BT_DECORATOR_TAG_THRESHOLD_AT_LEAST", "BT_DECORATOR_TAG_THRESHOLD_AT_MOST"),
		},
		Doc: "Passes if at least, or at most, `amount` living bots have a tag on the first entry of `entity_input`.",
	},
	{
		Name: "decorator_token_service", Build: buildTokens,
		Keys: []Key{
			Record("config", Text("tokens").Array().Must(), Int("assignments").Array().Array().Must(),
				Enum("team_restriction", "ANY", "CT", "T").Array()).Must(),
			Name("output_token_name"), Name("output_token_domain"), Domain("domain"),
		},
		Doc: "Deals roles. Each round draws one row of `assignments`, which says how many bots may hold each token. " +
			"A bot gets the first free token that its side may have; `output_token_domain` gets it with the " +
			"holder's number, as `rush_2`.",
	},
	{
		Name: "decorator_route_service", Build: buildRoutes, Fails: "no route is free",
		Keys: []Key{
			Record("config", Position("routes").Array().Array().Must(),
				Int("strategies").Array().Array().Must()).Must(),
			Name("output_waypoint"), Name("output_waypoint_name"), Name("output_domain"),
		},
		Doc: "Deals `routes` as tokens are dealt, by a row of `strategies`, and runs its child once for each " +
			"waypoint. `output_domain` gets the route's name, as `route_0`.",
	},
	{
		Name: "decorator_set_barrier", Keys: []Key{
			Domain("input_domain"), Text("input_name").Must(), Position("input_location").Must(),
		}, Build: buildSetBarrier,
		Doc: "Records a meeting point as it starts to run, and enrols the bot there.",
	},
	{
		Name: "condition_barrier", Keys: []Key{
			Domain("input_domain"), Text("input_name").Must(), Float("radius").Or(200),
		}, Build: buildBarrier,
		Doc: "The meeting point is set, and every living bot enrolled there is within `radius` of it.",
	},
}

var counterKeys = []Key{String("input_name").Must(), Int("input_value")}

// namedCell compiles a flag's or a counter's name. The cell is 0 if it cannot be worked out.
func namedCell(g Args, in space, key string) func(*Agent) cell {
	n, name := g.Node, g.Expr(key)
	return func(a *Agent) cell {
		word := a.text(name)
		if word == nil {
			a.missing(n, name)
			return 0
		}
		return newCell(in, missingSlot, word.slot)
	}
}

// barrierCell compiles a barrier's name. A barrier is always shared, so its domain is only a namespace.
func barrierCell(g Args) func(*Agent) cell {
	domain := g.Domain("input_domain")
	name := g.Label("input_name")
	return func(a *Agent) cell {
		c, _ := a.cellIn(barriers, domain, name)
		return c &^ a.private()
	}
}

func (a *Agent) postTo(c cell, change change) {
	change.cell = c
	if c != 0 {
		a.post(change)
	}
}

func buildSetFlag(g Args) Behavior {
	flag := namedCell(g, flags, "name")
	low := g.Float("expiration_time_min")
	if !g.Has("expiration_time_min") && !g.Has("expiration_time_max") {
		low = MaxNumber
	}
	high := max(low, g.Float("expiration_time_max"))
	return Behavior{Run: func(a *Agent, _ *State) Status {
		a.postTo(flag(a), change{op: setNumber, number: float64(a.Now + Ticks(a.Between(low, high)))})
		return Success
	}}
}

func buildSetCounter(g Args) Behavior {
	counter := namedCell(g, counters, "input_name")
	value := float64(g.Int("input_value"))
	return Behavior{Run: func(a *Agent, _ *State) Status {
		a.postTo(counter(a), change{op: setNumber, number: value})
		return Success
	}}
}

func buildCompareCounter(g Args) Behavior {
	counter := namedCell(g, counters, "input_name")
	value := float64(g.Int("input_value"))
	return Behavior{Test: func(a *Agent, _ *State) bool { return a.cell(counter(a)).number == value }}
}

func buildDecCounter(g Args) Behavior {
	n, counter := g.Node, namedCell(g, counters, "input_name")
	return Behavior{Run: func(a *Agent, s *State) Status {
		if s.Starting() {
			a.postTo(counter(a), change{op: decrement})
		}
		return a.RunChild(n)
	}}
}

func buildLock(g Args) Behavior {
	n, domain := g.Node, g.Domain("domain")
	free := func(a *Agent) (*claim, bool) {
		name, _ := a.cellIn(locks, domain, missingSlot)
		lock := a.team.claim(name)
		return lock, lock.holder == nil || lock.holder == a
	}
	return Behavior{
		Test: func(a *Agent, s *State) bool {
			_, ok := free(a)
			return ok || s.ran
		},
		Run: func(a *Agent, s *State) Status {
			if s.Starting() {
				lock, ok := free(a)
				if !ok {
					return Failure
				}
				lock.holder = a
				lock.count++
				a.locks[n] = lock
			}
			return a.RunChild(n)
		},
		Reset: func(a *Agent, _ *State) {
			if lock := a.locks[n]; lock != nil {
				lock.count--
				if lock.count == 0 {
					lock.holder = nil
				}
				delete(a.locks, n)
			}
		},
	}
}

func buildTag(g Args) Behavior {
	n := g.Node
	input := g.In("input")
	ticks := g.Ticks("expiration_time")
	list := newCell(tags, missingSlot, g.write("output", true))
	tag := func(a *Agent, operation op) {
		if entries := a.board[input].list; len(entries) > 0 {
			entry := entries[0]
			entry.deadline = a.Now + max(1, ticks)
			a.post(change{op: operation, cell: list, entry: entry})
		}
	}
	if g.Enum("operation_type") == "BT_DECORATOR_TAG_ENTITY_CLEAR" {
		return Behavior{Test: func(a *Agent, _ *State) bool { tag(a, clearTag); return true }}
	}
	return Behavior{Run: func(a *Agent, _ *State) Status { tag(a, setTag); return a.RunChild(n) }}
}

func buildTagThreshold(g Args) Behavior {
	input := g.In("entity_input")
	amount := g.Int("amount")
	list := newCell(tags, missingSlot, g.read("tagged_entities_input", true))
	atMost := g.Enum("check_type") == "BT_DECORATOR_TAG_THRESHOLD_AT_MOST"
	return Behavior{Test: func(a *Agent, _ *State) bool {
		var count int32
		if entries := a.board[input].list; len(entries) > 0 {
			tagged := a.cell(list).list
			a.Spend(len(tagged))
			for i := range tagged {
				if tag := &tagged[i]; tag.deadline > a.Now && tag.same(&entries[0]) {
					if _, alive := a.Body.Teammate(int(tag.owner)); alive {
						count++
					}
				}
			}
		}
		return count == amount || count < amount == atMost
	}}
}

// dealRows reads the rows of a token or route service, each of which has a number for each column.
func dealRows(config Args, name string, columns int) (rows [][]int32) {
	for _, row := range config.Each(name) {
		var limits []int32
		for _, limit := range row.Each(name) {
			limits = append(limits, limit.Int(name))
		}
		if len(limits) != columns {
			row.Report(Warning, name, "this row has %d numbers for %d columns", len(limits), columns)
		}
		rows = append(rows, limits[:min(len(limits), columns)])
	}
	return rows
}

func buildTokens(g Args) Behavior {
	config := g.Record("config")
	domain := g.Domain("domain")
	name := g.Out("output_token_name")
	member := g.Out("output_token_domain")
	var words [][]*Word // for each token: itself, then with each holder's number
	for _, item := range config.Each("tokens") {
		words = append(words, []*Word{item.word("tokens", item.Text("tokens"))})
	}
	rows := dealRows(config, "assignments", len(words))
	for _, row := range rows {
		for column, limit := range row {
			for holder := len(words[column]); holder <= min(int(limit), maxSeats); holder++ {
				words[column] = append(words[column],
					g.word("config", fmt.Sprintf("%s_%d", words[column][0].Text, holder)))
			}
		}
	}
	sides := slices.Repeat([]string{"ANY"}, len(words))
	for i, item := range config.Each("team_restriction") {
		if i < len(sides) {
			sides[i] = item.Enum("team_restriction")
		}
	}
	return Behavior{Start: func(a *Agent, _ *State) {
		pool, _ := a.cellIn(tokens, domain, missingSlot)
		hand := a.deal(a.team.claim(pool), rows, func(column int) bool {
			return sides[column] == "ANY" || sides[column] == a.Side
		})
		a.board[name].Clear()
		a.board[member].Clear()
		// Another service with the same domain may have dealt a token that this one lacks.
		if hand.number > 0 && int(hand.column) < len(words) && int(hand.number) < len(words[hand.column]) {
			a.board[name].SetText(words[hand.column][0])
			a.board[member].SetText(words[hand.column][hand.number])
		}
	}}
}

func buildRoutes(g Args) Behavior {
	type route struct {
		name      *Word
		waypoints []Expr
	}
	n, config := g.Node, g.Record("config")
	waypoint := g.Out("output_waypoint")
	waypointName := g.Out("output_waypoint_name")
	routeName := g.Out("output_domain")
	var all []route
	for i, item := range config.Each("routes") {
		r := route{name: g.word("config", fmt.Sprint("route_", i))}
		for _, point := range item.Each("routes") {
			r.waypoints = append(r.waypoints, point.Destination("routes"))
		}
		all = append(all, r)
	}
	rows := dealRows(config, "strategies", len(all))
	pool := newCell(routes, missingSlot, Slot(n.id))
	// State.Until is 1 + the route, and State.Index is the waypoint.
	show := func(a *Agent, s *State) {
		r := all[s.Until-1]
		next := r.waypoints[s.Index]
		a.board[routeName].SetText(r.name)
		a.board[waypointName].SetText(next.word)
		if entry, ok := a.NeedPosition(n, next); ok {
			a.board[waypoint].SetEntry(*entry)
		} else {
			a.board[waypoint].Clear()
		}
	}
	return Behavior{
		Start: func(a *Agent, s *State) {
			hand := a.deal(a.team.claim(pool), rows, func(column int) bool { return len(all[column].waypoints) > 0 })
			if hand.number > 0 {
				s.Until = hand.column + 1
				show(a, s)
			}
		},
		Test: func(_ *Agent, s *State) bool { return s.Until > 0 },
		Run: func(a *Agent, s *State) Status {
			status := a.RunChild(n)
			if status != Success || int(s.Index) == len(all[s.Until-1].waypoints)-1 {
				return status
			}
			s.Index++
			show(a, s)
			return Running
		},
	}
}

func buildSetBarrier(g Args) Behavior {
	n, location := g.Node, g.Destination("input_location")
	barrier := barrierCell(g)
	return Behavior{Run: func(a *Agent, s *State) Status {
		if s.Starting() {
			if entry, ok := a.NeedPosition(n, location); ok {
				a.postTo(barrier(a), change{op: enrol, entry: Entry{At: entry.At}})
			}
		}
		return a.RunChild(n)
	}}
}

func buildBarrier(g Args) Behavior {
	barrier := barrierCell(g)
	radius := g.Length("radius")
	return Behavior{Test: func(a *Agent, _ *State) bool {
		v := a.cell(barrier(a))
		for seat := range maxSeats {
			if v.enrolled&(1<<seat) == 0 {
				continue
			}
			a.Spend(1)
			if at, alive := a.Body.Teammate(seat); alive && at.Distance(v.list[0].At) > radius {
				return false
			}
		}
		return v.enrolled != 0
	}}
}
