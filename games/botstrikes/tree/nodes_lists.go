package tree

import "slices"

// listNodes narrow, rank and remember lists. They do their work in the check pass.
var listNodes = []Def{
	Picker("decorator_picker_nearby", "Keeps the entries within `cutoff_distance`.",
		[]Key{Float("cutoff_distance").Or(1000)}, func(g Args) Filter {
			cutoff := g.Length("cutoff_distance")
			return func(a *Agent, list []Entry, i int) bool { return a.At.Distance(list[i].At) <= cutoff }
		}),
	Picker("decorator_picker_max_score", "Keeps the entry with the best score, the first of equals.",
		nil, func(Args) Filter { return isBest }),
	Picker("decorator_picker_reaction_time",
		"Keeps the entries that the bot has had time to react to, or that have no deadline.",
		nil, func(Args) Filter {
			return func(a *Agent, list []Entry, i int) bool { return list[i].deadline <= a.Now }
		}),
	Picker("decorator_picker_weight_as_distance", "Keeps the noises that carry as far as the bot.",
		nil, func(Args) Filter {
			return func(a *Agent, list []Entry, i int) bool { return a.At.Distance(list[i].At) <= list[i].Weight }
		}),
	Picker("decorator_picker_random_by_distance",
		"Keeps all entries up to `distance_min`, and ever fewer up to `distance_max`.",
		[]Key{Float("distance_min"), Float("distance_max").Or(3000)}, func(g Args) Filter {
			near := g.Length("distance_min")
			far := g.Length("distance_max")
			return func(a *Agent, list []Entry, i int) bool {
				return a.At.Distance(list[i].At) <= near+float32(max(0, far-near)*list[i].roll)
			}
		}),
	Picker("decorator_picker_dedup", "Drops the entries within `distance_threshold` of one in `against`.",
		[]Key{Name("against").Must(), Float("distance_threshold")}, func(g Args) Filter {
			against := g.In("against")
			threshold := g.Length("distance_threshold")
			return func(a *Agent, list []Entry, i int) bool {
				others := a.board[against].list
				a.Spend(len(others) / entriesPerStep)
				return !slices.ContainsFunc(others, func(e Entry) bool {
					return e.At.Distance(list[i].At) <= threshold
				})
			}
		}),
	{
		Name: "decorator_ranker_dist", Keys: []Key{Name("input").Must()}, Build: buildRanker,
		Doc: "Scores the entries: nearer is better.",
	},
	{
		Name: "decorator_set_reaction_time", Keys: []Key{Name("input").Must()}, Build: buildSetReaction,
		Doc: "Gives each entry a deadline: the time of the event plus the skill's `reaction_time`.",
	},
	{
		Name: "decorator_memory", Keys: []Key{
			Name("input").Must(), Domain("output_domain"), Name("output").Must(),
		}, Build: buildMemory,
		Doc: "Merges `input` into `output`. A known entry gets a new position and time, and keeps its first deadline.",
	},
	{
		Name: "decorator_remove", Keys: []Key{
			Domain("input_domain"), Name("input").Must(), Name("remove").Must(),
		}, Build: buildRemove,
		Doc: "Deletes from `input` the entries that are in `remove`.",
	},
	{
		Name: "condition_inactive", Build: buildInactive,
		Keys: []Key{
			Record("input", Domain("domain"), Name("key").Must()).Array(), Float("round_start_threshold_seconds"),
			Float("sensor_inactivity_threshold_seconds"),
		},
		Doc: "The round is older than the first threshold, and the listed memories have been empty for the second.",
	},
}

// A Filter says whether a picker keeps entry i of a list.
type Filter func(a *Agent, list []Entry, i int) bool

// Picker defines a node that filters `input` into `output`, or in place.
func Picker(name, doc string, keys []Key, filter func(Args) Filter) Def {
	common := []Key{Name("input").Must(), Domain("input_domain"), Name("output"), Domain("output_domain")}
	build := func(g Args) Behavior {
		input := g.listIn("input", "input_domain")
		keep := filter(g)
		negated := g.Bool("negated")
		output := listRef{slot: input.slot}
		switch {
		case g.Has("output"):
			output = g.listOut("output", "output_domain")
		case g.Has("input_domain") || g.Has("output_domain"):
			output = g.listOut("input", "output_domain")
		case g.ownedByGame("input", input.slot) || input.slot == missingSlot:
			output.slot = discardSlot
		}
		test := func(a *Agent, _ *State) bool {
			from, _ := a.open(input)
			if len(from.list) == 0 && output.domain.word == nil {
				a.board[output.slot].Clear()
				return true
			}
			kept := a.scratch
			a.Spend(len(from.list))
			for i := range from.list {
				if keep(a, from.list, i) != negated {
					kept = append(kept, from.list[i])
				}
			}
			a.replace(output, kept)
			return true
		}
		own := input.domain.word == nil && output.domain.word == nil
		keys := [2]Slot{input.slot}
		if output.slot != input.slot {
			keys[1] = output.slot
		}
		return Behavior{Test: test, idleWhileEmpty: own, keys: keys}
	}
	return Def{Name: name, Doc: doc, Keys: slices.Concat(common, keys, []Key{Bool("negated")}), Build: build}
}

func (a *Agent) replace(ref listRef, entries []Entry) {
	v, c := a.open(ref)
	if c == 0 {
		v.Clear()
		if len(entries) > 0 {
			v.list = append(v.list, entries...)
		}
		return
	}
	if len(v.list) > 0 {
		a.post(change{op: clearList, cell: c})
	}
	for _, entry := range entries {
		a.post(change{op: mergeEntry, cell: c, entry: entry})
	}
}

func isBest(a *Agent, list []Entry, i int) bool {
	for j := range list {
		if list[j].score > list[i].score || j < i && list[j].score == list[i].score {
			a.Spend(j / entriesPerStep)
			return false
		}
	}
	return true
}

// eachEntry builds a node that changes the entries of `input` in place.
func eachEntry(g Args, update func(*Agent, *Entry)) Behavior {
	input := g.In("input")
	return Behavior{idleWhileEmpty: true, keys: [2]Slot{input}, Test: func(a *Agent, _ *State) bool {
		list := a.board[input].list
		a.Spend(len(list))
		for i := range list {
			update(a, &list[i])
		}
		return true
	}}
}

func buildRanker(g Args) Behavior {
	return eachEntry(g, func(a *Agent, e *Entry) { e.score = -a.At.Distance(e.At) })
}

func buildSetReaction(g Args) Behavior {
	return eachEntry(g, func(a *Agent, e *Entry) { e.deadline = e.Time - int32(e.Age) + a.Reaction })
}

// edit builds a node that applies one operation to a list for each entry of another.
func edit(target listRef, with Slot, operation op) Behavior {
	return Behavior{idleWhileEmpty: true, keys: [2]Slot{with}, Test: func(a *Agent, _ *State) bool {
		if len(a.board[with].list) == 0 {
			return true
		}
		v, c := a.open(target)
		for _, entry := range append(a.scratch, a.board[with].list...) {
			a.Spend(1 + len(v.list)/entriesPerStep)
			switch {
			case c != 0:
				a.post(change{op: operation, cell: c, entry: entry})
			case operation == mergeEntry:
				v.merge(entry)
			default:
				v.drop(func(e *Entry) bool { return e.same(&entry) })
			}
		}
		return true
	}}
}

func buildMemory(g Args) Behavior {
	return edit(g.listOut("output", "output_domain"), g.In("input"), mergeEntry)
}

func buildRemove(g Args) Behavior {
	return edit(g.listIn("input", "input_domain"), g.In("remove"), removeEntry)
}

func buildInactive(g Args) Behavior {
	var watched []listRef
	for _, item := range g.Each("input") {
		watched = append(watched, item.Record("input").listIn("key", "domain"))
	}
	roundAge := g.Ticks("round_start_threshold_seconds")
	quiet := g.Ticks("sensor_inactivity_threshold_seconds")
	// State.Kept is the last tick on which a memory held something, whether or not the node was checked.
	id, t := g.Node.id, g.file.c.tree
	watch := func(a *Agent) {
		a.Spend(1 + len(watched))
		for _, ref := range watched {
			if v, _ := a.open(ref); !v.Empty() {
				a.states[id].Kept = a.Now
			}
		}
	}
	t.watches = append(t.watches, watch)
	return Behavior{Test: func(a *Agent, s *State) bool {
		watch(a)
		return a.Now-a.team.began >= roundAge && s.Kept < a.Now && a.Now-max(s.Kept, a.born) >= quiet
	}}
}

// ExpiryKeys are the keys that Expiry reads.
var ExpiryKeys = []Key{
	Record("memory_to_expire", Name("key").Must(), Float("time"), Float("distance"), Domain("domain")).Array(),
	Name("tagged_entities_to_expire").Array(),
}

// Expiry compiles the part of a bot service that makes the bot forget. Tags need no work, since
// nothing counts an expired one.
func Expiry(g Args) func(*Agent) {
	type memory struct {
		listRef
		ticks    int32
		distance float32
	}
	var memories []memory
	for _, item := range g.Each("memory_to_expire") {
		fields := item.Record("memory_to_expire")
		ref := listRef{fields.Domain("domain"), fields.Label("key")}
		memories = append(memories, memory{ref, fields.Ticks("time"), fields.Length("distance")})
	}
	return func(a *Agent) {
		a.Spend(len(memories))
		for i := range memories {
			m := &memories[i]
			if m.domain.word == nil && len(a.board[m.slot].list) == 0 {
				continue
			}
			v, c := a.open(m.listRef)
			if len(v.list) == 0 {
				continue
			}
			a.Spend(len(v.list))
			searched := a.scratch
			v.drop(func(e *Entry) bool {
				if a.Now-e.Time > m.ticks {
					return true
				}
				if a.steps > MaxSteps || m.distance <= 0 || a.At.Distance(e.At) > m.distance || !a.Body.Vacant(*e) {
					return false
				}
				searched = append(searched, *e)
				return true
			})
			for i := 0; c != 0 && i < len(searched); i++ {
				a.post(change{op: removeEntry, cell: c, entry: searched[i]})
			}
		}
	}
}
