package wire

import (
	"strconv"

	"github.com/arenad/arenad/games/sshfighter/rules"
)

// SideNames are the sides' names on the wire.
var SideNames = [2]string{"a", "b"}

// StateEncoder writes one fight's state lines. It encodes each fighter once a tick, for all readers.
// The zero value is ready.
type StateEncoder struct {
	frame    int
	fighters [2]text
	line     text
}

// Buffer sizes that spare a fight any allocation after its first line.
const (
	fighterBytes = 512
	lineBytes    = 8192
)

// Encode is the state as one side sees it, without a newline. It is valid until the next call.
func (e *StateEncoder) Encode(f *rules.Fight, side, ack int) []byte {
	if e.line == nil {
		e.line = make(text, 0, lineBytes)
		e.frame = -1
		e.fighters = [2]text{make(text, 0, fighterBytes), make(text, 0, fighterBytes)}
	}
	if e.frame != f.Frame {
		e.frame = f.Frame
		for i := range e.fighters {
			e.fighters[i] = e.fighters[i][:0].fighter(&f.Fighters[i])
		}
	}
	t := e.line[:0].
		raw(`{"t":"state","frame":`).int(f.Frame).
		raw(`,"phase":"`).raw(f.Phase.String()).
		raw(`","round":`).int(f.Round).
		raw(`,"roundTime":`).int(f.Clock).
		raw(`,"hitStop":`).int(f.HitStop).
		raw(`,"ack":`).int(ack)
	t = append(t.raw(`,"you":`), e.fighters[side]...)
	t = append(t.raw(`,"opp":`), e.fighters[1-side]...)
	t = t.raw(`,"projectiles":[`)
	for i := range f.Projectiles {
		if i > 0 {
			t = t.raw(",")
		}
		t = t.projectile(&f.Projectiles[i], side)
	}
	e.line = t.raw("]}")
	return e.line
}

// text is JSON being written. Every string in a state is one of our own names, so none is escaped.
type text []byte

func (t text) fighter(f *rules.Fighter) text {
	phase := f.MovePhase()
	striking := f.Striking()
	special := f.Move.IsSpecial()
	return t.
		raw(`{"character":"`).raw(f.Character.Name).
		raw(`","x":`).hundredths(f.X).
		raw(`,"y":`).hundredths(f.Y).
		raw(`,"vx":`).hundredths(f.VX).
		raw(`,"vy":`).hundredths(f.VY).
		raw(`,"facing":`).hundredths(f.Facing).
		raw(`,"hp":`).int(f.HP).
		raw(`,"wins":`).int(f.Wins).
		raw(`,"attack":"`).raw(f.Move.String()).
		raw(`","attackFrame":`).int(f.MoveFrame).
		raw(`,"movePhase":"`).raw(rules.MovePhaseNames[phase]).
		raw(`","hitboxActive":`).bool(striking).
		raw(`,"attackConnected":`).bool(f.Connected).
		raw(`,"stun":`).int(f.Stun).
		raw(`,"blocking":`).bool(f.Blocking).
		raw(`,"invulnerable":`).bool(f.Intangible > 0).
		raw(`,"invulnerabilityFrames":`).int(f.Intangible).
		raw(`,"armored":`).bool(f.Armor > 0).
		raw(`,"armorFrames":`).int(f.Armor).
		raw(`,"thrownFrames":`).int(f.Thrown).
		raw(`,"actionable":`).bool(f.Actionable()).
		raw(`,"pose":"`).raw(f.Pose.String()).
		raw(`","crouching":`).bool(f.Crouching).
		raw(`,"special":`).bool(special).
		raw(`,"active":`).bool(striking).
		raw(`,"casting":`).bool(special && phase == rules.Startup).
		raw("}")
}

func (t text) projectile(p *rules.Projectile, reader int) text {
	ownedBy := "opponent"
	if p.Owner == reader {
		ownedBy = "you"
	}
	turret := p.Style == rules.Turret
	return t.
		raw(`{"id":`).int(p.ID).
		raw(`,"owner":"`).raw(SideNames[p.Owner]).
		raw(`","ownedBy":"`).raw(ownedBy).
		raw(`","x":`).hundredths(p.X).
		raw(`,"y":`).hundredths(p.Y).
		raw(`,"vx":`).hundredths(p.VX).
		raw(`,"vy":`).hundredths(p.VY).
		raw(`,"age":`).int(p.Age).
		raw(`,"ttl":`).intIf(p.TTL > 0, p.TTL).
		raw(`,"style":"`).raw(p.Style.String()).
		raw(`","sourceAttack":"`).raw(p.Source.String()).
		raw(`","parentId":`).intIf(p.Parent > 0, p.Parent).
		raw(`,"state":"`).raw(flightState(p)).
		raw(`","nextFireIn":`).intIf(turret && p.TTL > rules.TurretLastShot, p.Reload).
		raw(`,"reflectable":`).bool(p.Style.Data().Reflectable).
		raw(`,"dangerous":`).bool(!turret).
		raw(`,"canHit":`).bool(p.CanHit()).
		raw("}")
}

func flightState(p *rules.Projectile) string {
	switch {
	case p.Style == rules.Turret:
		return "turret"
	case p.Returning:
		return "returning"
	case p.Style == rules.Blade:
		return "outbound"
	}
	return "traveling"
}

func (t text) raw(s string) text { return append(t, s...) }

func (t text) bool(on bool) text { return strconv.AppendBool(t, on) }

// int writes a number that is not negative. Nearly all are short, which strconv is slow to notice.
func (t text) int(n int) text {
	switch {
	case n < 10:
		return append(t, digit(n))
	case n < 100:
		return append(t, digit(n/10), digit(n%10))
	case n < 1000:
		return append(t, digit(n/100), digit(n/10%10), digit(n%10))
	}
	return strconv.AppendInt(t, int64(n), 10)
}

func (t text) intIf(present bool, n int) text {
	if !present {
		return t.raw("null")
	}
	return t.int(n)
}

// hundredths writes v to two decimals, in its shortest form.
func (t text) hundredths(v float64) text {
	n := rules.Round(float64(v * 100))
	if n < 0 {
		t = append(t, '-')
		n = -n
	}
	t = t.int(n / 100)
	switch tenths, last := n/10%10, n%10; {
	case last != 0:
		return append(t, '.', digit(tenths), digit(last))
	case tenths != 0:
		return append(t, '.', digit(tenths))
	}
	return t
}

func digit(n int) byte { return '0' + byte(n) }
