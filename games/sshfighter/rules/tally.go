package rules

// ComboGap is the most ticks between two hits of one combo.
const ComboGap = 24

// Tally is what one side has done, for statistics, events and the picture. A hit is any tick on
// which the rival lost health, by chip too.
type Tally struct {
	Damage, Hits, Blocks, Specials, MaxCombo int

	HitFrame     int // of the latest hit
	HitDamage    int
	Combo        int // hits in the latest combo
	ComboDamage  int
	SpecialFrame int    // when the latest special started
	Taken        Impact // the latest that this side took
}

// Impact is where and when a strike or a projectile met a fighter.
type Impact struct {
	Frame   int
	Outcome Outcome
	X, Y    float64
}

// snapshot is what a tally needs of a fighter from before the tick.
type snapshot struct {
	hp   int
	move MoveID
}

func (t *Tally) note(frame int, ownBefore, rivalBefore snapshot, own, rival *Fighter) {
	if own.Move != ownBefore.move && own.Move.IsSpecial() {
		t.Specials++
		t.SpecialFrame = frame
	}
	damage := rivalBefore.hp - rival.HP
	if damage <= 0 {
		return
	}
	if frame-t.HitFrame > ComboGap {
		t.Combo, t.ComboDamage = 0, 0
	}
	t.HitFrame, t.HitDamage = frame, damage
	t.Hits++
	t.Damage += damage
	t.Combo++
	t.ComboDamage += damage
	t.MaxCombo = max(t.MaxCombo, t.Combo)
}

func (t *Tally) took(impact Impact) {
	t.Taken = impact
	if impact.Outcome == Guarded {
		t.Blocks++
	}
}
