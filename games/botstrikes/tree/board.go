package tree

import "math"

// Vec is a position in a tree's own units, with z up, or three angles.
type Vec struct{ X, Y, Z float32 }

// Distance is the length of the straight line to w.
func (v Vec) Distance(w Vec) float32 {
	x := v.X - w.X
	y := v.Y - w.Y
	z := v.Z - w.Z
	return float32(math.Sqrt(float64(float32(x*x) + float32(y*y) + float32(z*z))))
}

// Slot is a key's place on the blackboard.
type Slot int32

const (
	missingSlot Slot = iota // never written
	discardSlot             // never read
)

// GameSlot is the slot of Library.Keys[i], in every tree.
func GameSlot(i int) Slot { return discardSlot + 1 + Slot(i) }

// Word is a text with everything that it could stand for worked out in advance.
type Word struct {
	Text, Folded string // as written, and in lower case
	Point        Vec
	IsPoint      bool
	isNumber     bool
	slot         Slot
	number       float64
}

// Expr is a literal, or a blackboard key to look up.
type Expr struct {
	word    *Word
	literal bool
}

// Kind is what an entry of a list stands for.
type Kind uint8

// The kinds of entry.
const (
	Point Kind = iota
	Area
	Player
	Noise
	Damage
	Object
)

// Entry is one item of a list: a copy of something sensed, frozen when it was last sensed.
type Entry struct {
	At       Vec
	Height   float32    // how far above At to aim
	Spread   [2]float32 // of an area: half its size along x and y
	ID       int32      // 0 if the bot cannot tell what it was
	Kind     Kind
	Age      uint8   // how many ticks old the news already was at Time
	owner    uint8   // of a tag: the seat that set it
	Time     int32   // the tick when it was last sensed
	deadline int32   // when the bot may react to it; of a tag, when it expires
	Weight   float32 // how far a noise carries
	score    float32
	roll     float32 // its one random draw
}

func (e *Entry) same(other *Entry) bool {
	return e.ID == other.ID && (e.ID != 0 || e.Kind == other.Kind && e.At == other.At)
}

// Value is what a key holds: nothing, a number, a text or a list. A position is a list of one.
type Value struct {
	list     []Entry
	word     *Word
	number   float64
	isNumber bool
	setBy    int32 // 1 + the subtree node that wrote it as a parameter, or 0
}

// Clear removes the key. The list keeps its memory.
func (v *Value) Clear() {
	v.list = v.list[:0]
	v.number = 0
	v.isNumber = false
	v.setBy = 0
	if v.word != nil {
		v.word = nil
	}
}

// Empty reports whether the key is missing or an empty list.
func (v *Value) Empty() bool { return len(v.list) == 0 && !v.isNumber && v.word == nil }

// List is the entries that the key holds, valid until it is next written.
func (v *Value) List() []Entry { return v.list }

// SetNumber stores a number.
func (v *Value) SetNumber(number float64) {
	v.Clear()
	v.number, v.isNumber = number, true
}

// SetFlag stores 1 or removes the key.
func (v *Value) SetFlag(on bool) {
	v.Clear()
	if on {
		v.SetNumber(1)
	}
}

// SetText stores a text, or removes the key for nil.
func (v *Value) SetText(word *Word) {
	v.Clear()
	v.word = word
}

// SetEntry stores one position.
func (v *Value) SetEntry(entry Entry) {
	v.Clear()
	v.list = append(v.list, entry)
}

// merge adds an entry or refreshes a known one. In a full list it replaces the oldest.
func (v *Value) merge(entry Entry) {
	if len(v.list) == 0 {
		v.SetEntry(entry)
		return
	}
	oldest := &v.list[0]
	for i := range v.list {
		known := &v.list[i]
		if known.same(&entry) {
			if known.deadline != 0 {
				entry.deadline = known.deadline
			}
			entry.roll = known.roll
			if entry.Time >= known.Time {
				*known = entry
			}
			return
		}
		if known.Time < oldest.Time {
			oldest = known
		}
	}
	if len(v.list) < MaxEntries {
		v.list = append(v.list, entry)
	} else if entry.Time > oldest.Time {
		*oldest = entry
	}
}

func (v *Value) drop(unwanted func(*Entry) bool) {
	kept := 0
	for i := range v.list {
		if unwanted(&v.list[i]) {
			continue
		}
		if kept != i {
			v.list[kept] = v.list[i]
		}
		kept++
	}
	v.list = v.list[:kept]
}

// Key is a key of the bot's own blackboard.
func (a *Agent) Key(slot Slot) *Value { return &a.board[slot] }

// Add puts something that the bot senses now in a list, unless it is there already.
func (a *Agent) Add(slot Slot, entry Entry) {
	if entry.Time == 0 {
		entry.Time = a.Now
	}
	entry.roll = a.Rand.Float32()
	a.Spend(1 + len(a.board[slot].list)/entriesPerStep)
	a.board[slot].merge(entry)
}

// Number works out a number. A key that holds a text is looked up once more.
func (a *Agent) Number(e Expr) (float64, bool) {
	if e.literal {
		return e.word.number, e.word.isNumber
	}
	v := &a.board[e.word.slot]
	if v.word != nil {
		if v.word.isNumber {
			return v.word.number, true
		}
		v = &a.board[v.word.slot]
	}
	return v.number, v.isNumber
}

// text works out a string, or returns nil.
func (a *Agent) text(e Expr) *Word {
	if e.literal {
		return e.word
	}
	return a.board[e.word.slot].word
}

// Position works out a position: a literal, the first entry of a key, or a map point. A key that
// holds a text is looked up once more. The entry is for reading, until the next call or write.
func (a *Agent) Position(e Expr) (*Entry, bool) {
	word := e.word
	if !e.literal {
		v := &a.board[word.slot]
		if v.word != nil {
			word = v.word
			v = &a.board[word.slot]
		}
		if len(v.list) > 0 {
			return &v.list[0], true
		}
		if v.isNumber {
			return &nowhere, false
		}
	}
	switch {
	case word == a.placeName:
	case word.IsPoint:
		a.place, a.placeName = Entry{At: word.Point}, word
	case word.Text == "":
		return &nowhere, false
	default:
		entry, ok := a.Body.Landmark(word.Folded)
		if !ok {
			return &nowhere, false
		}
		a.place, a.placeName = entry, word
	}
	return &a.place, true
}

// nowhere stands in, for reading only, for a position that cannot be worked out.
var nowhere Entry
