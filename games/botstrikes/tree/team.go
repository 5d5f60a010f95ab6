package tree

import "slices"

const (
	allBots  = "AllBots"
	maxSeats = 16
	// A team's state is bounded whatever its tree does: further changes and names are dropped.
	maxInbox      = 8192
	maxCells      = 4096
	inboxCapacity = 256
)

// Team is the bots that share state. They run the same tree. What a bot writes is its own at once
// and reaches the others after the team's delay; locks, tokens and attempts are settled at once.
type Team struct {
	delay   int32
	members []*Agent // in seat order
	round   int
	began   int32 // the tick on which the round did
	writes  uint32
	claims  map[cell]*claim
}

// NewTeam makes a team whose members hear from one another after a delay in ticks.
func NewTeam(delay int32) *Team { return &Team{delay: delay, round: -1, claims: map[cell]*claim{}} }

// join adds a bot, which starts with what a teammate knows of the shared state.
func (t *Team) join(a *Agent) {
	if len(t.members) > 0 {
		mate := t.members[0]
		for c, v := range mate.shared {
			if !c.isPrivate() {
				copied := *v
				copied.list = slices.Clone(v.list)
				a.shared[c] = &copied
			}
		}
		a.inbox = slices.DeleteFunc(append(a.inbox, mate.inbox...), func(c change) bool { return c.op == tell })
	}
	i, _ := slices.BinarySearchFunc(t.members, a.seat, func(m *Agent, seat int) int { return m.seat - seat })
	t.members = slices.Insert(t.members, i, a)
}

// Leave takes the bot out of its team for good.
func (a *Agent) Leave() {
	a.Die()
	a.team.members = slices.DeleteFunc(a.team.members, func(m *Agent) bool { return m == a })
}

// EnterRound clears the team's state, if this bot is the first to reach the round.
func (a *Agent) EnterRound(round int) {
	t := a.team
	if t.round == round {
		return
	}
	t.round, t.began = round, a.Now
	for _, member := range t.members {
		member.Die()
		member.inbox = member.inbox[:0]
		for _, v := range member.shared {
			v.Clear()
			v.write, v.enrolled = 0, 0
		}
	}
	for _, held := range t.claims {
		*held = claim{}
	}
}

// TeamSize is how many bots share state with this one, itself included.
func (a *Agent) TeamSize() int { return len(a.team.members) }

// Tell sets a key to 1 on the own blackboard of the team's i-th bot in seat order.
func (a *Agent) Tell(i int, slot Slot) {
	a.send(a.team.members[i], &change{op: tell, cell: cell(slot)})
}

// cell names one piece of shared state: a space, a domain and a name in it.
type cell uint64

type space uint8

const (
	lists space = iota + 1
	tags
	flags
	counters
	barriers
	marks
	locks
	attempts
	tokens
	routes
)

func newCell(in space, domain, name Slot) cell { return cell(in)<<56 | cell(domain)<<24 | cell(name) }

func (c cell) parts() (in space, domain, name Slot) {
	const mask = 1<<24 - 1
	return space(c >> 56), Slot(c >> 24 & mask), Slot(c & mask)
}

// private is the part of a cell that keeps it apart for one seat.
func (a *Agent) private() cell { return cell(a.seat+1) << 48 }

func (c cell) isPrivate() bool { return uint8(c>>48) != 0 }

// cellIn names a cell in a domain. If the domain is left out or holds no text, it is the bot's own.
func (a *Agent) cellIn(in space, domain Expr, name Slot) (c cell, shared bool) {
	if domain.word != nil {
		if word := a.text(domain); word != nil {
			return newCell(in, word.slot, name), true
		}
	}
	return newCell(in, missingSlot, name) | a.private(), false
}

type sharedValue struct {
	Value
	write    uint32 // of the latest set, so that all copies agree on who came last
	enrolled uint16 // at a barrier, a bit for each seat
}

// unset stands in, for reading only, for a cell that nothing has written.
var unset sharedValue

type openCell struct {
	cell  cell
	value *sharedValue
}

func (a *Agent) cell(c cell) *sharedValue {
	recent := &a.recent[c%cell(len(a.recent))]
	if recent.cell == c && recent.value != nil {
		return recent.value
	}
	if v := a.shared[c]; v != nil {
		*recent = openCell{c, v}
		return v
	}
	return &unset
}

type op uint8

const (
	nothing op = iota
	mergeEntry
	removeEntry
	clearList
	setNumber
	decrement
	setTag
	clearTag
	enrol
	tell
)

// change is one write to shared state.
type change struct {
	op     op
	due    int32
	write  uint32
	cell   cell
	number float64
	entry  Entry
}

// post makes a change for the whole team.
func (a *Agent) post(c change) {
	a.team.writes++
	c.write, c.entry.owner = a.team.writes, uint8(a.seat)
	for _, member := range a.team.members {
		a.send(member, &c)
	}
}

func (a *Agent) send(to *Agent, c *change) {
	a.Spend(2 + len(a.cell(c.cell).list)/entriesPerStep)
	if to == a {
		a.apply(c)
		return
	}
	c.due = a.Now + a.team.delay
	if len(to.inbox) < maxInbox {
		to.inbox = append(to.inbox, *c)
	}
}

// receive applies the changes that have had time to arrive.
func (a *Agent) receive() {
	n := 0
	for ; n < len(a.inbox) && a.inbox[n].due <= a.Now; n++ {
		a.apply(&a.inbox[n])
	}
	if n > 0 {
		a.inbox = slices.Delete(a.inbox, 0, n)
	}
}

func (a *Agent) apply(c *change) {
	if c.op == tell {
		a.board[c.cell].SetNumber(1)
		return
	}
	v := a.cell(c.cell)
	if v == &unset {
		if len(a.shared) == maxCells {
			return
		}
		v = &sharedValue{}
		a.shared[c.cell] = v
	}
	switch c.op {
	case mergeEntry:
		v.merge(c.entry)
	case removeEntry:
		v.drop(func(e *Entry) bool { return e.same(&c.entry) })
	case clearList:
		v.Clear()
	case setNumber:
		if c.write > v.write {
			v.number, v.write = c.number, c.write
		}
	case decrement:
		v.number = max(0, v.number-1)
	case setTag, clearTag:
		v.drop(func(e *Entry) bool { return e.deadline <= a.Now || e.owner == c.entry.owner && e.same(&c.entry) })
		if c.op == setTag && len(v.list) < MaxEntries {
			v.list = append(v.list, c.entry)
		}
	case enrol:
		v.enrolled |= 1 << c.entry.owner
		if c.write > v.write {
			v.SetEntry(c.entry)
			v.write = c.write
		}
	}
}

// Mark records, for the bots of a domain, that the thing with this number is done until a tick.
func (a *Agent) Mark(domain Expr, number int, until int32) {
	c, shared := a.cellIn(marks, domain, Slot(number))
	if mark := (change{op: setNumber, cell: c, number: float64(until)}); shared {
		a.post(mark)
	} else {
		mark.write = uint32(a.Now)
		a.apply(&mark)
	}
}

// MarkedUntil is the tick that Mark last gave, or 0.
func (a *Agent) MarkedUntil(domain Expr, number int) int32 {
	c, _ := a.cellIn(marks, domain, Slot(number))
	return int32(a.cell(c).number)
}

// listRef is a list on the bot's own blackboard or in a domain.
type listRef struct {
	domain Expr
	slot   Slot
}

// open finds a list. c is 0 for one of the bot's own, which is written directly.
func (a *Agent) open(ref listRef) (v *Value, c cell) {
	if ref.domain.word != nil {
		if domain := a.text(ref.domain); domain != nil {
			c = newCell(lists, domain.slot, ref.slot)
			return &a.cell(c).Value, c
		}
	}
	return &a.board[ref.slot], 0
}
