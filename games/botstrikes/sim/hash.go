package sim

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// digest mixes words with one wide multiplication each. It finds accidents, not forgeries.
type digest uint64

func (d *digest) add(word uint64) {
	high, low := bits.Mul64(uint64(*d)^word^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
	*d = digest(high ^ low)
}

func (d *digest) addHalves(a, b uint32) { d.add(uint64(a)<<32 | uint64(b)) }

func (d *digest) addFloats(a, b float32) { d.addHalves(math.Float32bits(a), math.Float32bits(b)) }

// addVec fills the spare half of its second word with extra.
func (d *digest) addVec(v geom.Vec, extra uint32) {
	d.addFloats(v.X, v.Y)
	d.addHalves(math.Float32bits(v.Z), extra)
}

func (d *digest) addCommand(c *wire.UserCmd) {
	d.addHalves(pair(uint16(c.Buttons)|uint16(c.Weapon)<<wire.NumButtons, c.ViewTick^uint16(c.ViewFraction)<<8),
		pair(uint16(c.Yaw), uint16(c.Pitch)))
}

func pair(a, b uint16) uint32 { return uint32(a)<<16 | uint32(b) }

func pack(a, b, c, d uint8) uint32 {
	return uint32(a)<<24 | uint32(b)<<16 | uint32(c)<<8 | uint32(d)
}

func flags(set ...bool) (bits uint8) {
	for _, on := range set {
		bits <<= 1
		if on {
			bits++
		}
	}
	return bits
}

// Hash covers everything that decides later ticks. Animation does not, so it is left out.
func (w *World) Hash() uint64 {
	d := w.trail
	r := &w.round
	b := &w.bomb
	d.addHalves(w.tick, w.spawned)
	d.addHalves(pack(uint8(r.Phase), r.Number, r.Score[0], r.Score[1]), pair(r.TicksLeft, b.fuseLeft))
	d.addVec(b.position, pack(uint8(b.state), b.carrier, uint8(r.Attackers),
		flags(w.outcome.Decided(), w.outcome.Over)))
	for seat := range w.config.Seats {
		d.add(w.players[seat].hash())
	}
	return uint64(d)
}

func (p *player) hash() uint64 {
	var d digest
	state := flags(p.Grounded, p.Crouched, p.JumpHeld, p.FireHeld, p.AI, p.present, p.connected, p.muted)
	d.addVec(p.Position, pack(state, uint8(p.Weapon), p.life, p.watching))
	d.addVec(p.Velocity, pack(p.Rifle.Cooldown, p.Pistol.Cooldown, p.KnifeCooldown, p.WeaponTimer))
	d.addFloats(p.Health, p.Armor)
	d.addFloats(p.RecoilYaw, p.RecoilPitch)
	d.addHalves(pair(p.Rifle.Magazine, p.Rifle.Reserve), pair(p.Pistol.Magazine, p.Pistol.Reserve))
	d.addHalves(pair(p.Burst, p.Respawn), pair(p.Kills, p.Deaths))
	d.addHalves(pair(p.workTicks, uint16(p.rewind)), uint32(p.chatFull))

	m := &p.motor
	d.addFloats(m.YawRate, m.PitchRate)
	d.addHalves(pair(uint16(m.Yaw), uint16(m.Pitch)),
		pair(uint16(m.Buttons), binary.LittleEndian.Uint16(m.KeyDebt[8:])))
	d.add(binary.LittleEndian.Uint64(m.KeyDebt[:]))

	q := &p.queue
	d.addHalves(uint32(q.next), pack(q.stored, q.lead, q.idle, p.DrawTimer))
	d.addCommand(&p.command)
	for stored := q.stored; stored != 0; stored &= stored - 1 {
		d.addCommand(&q.slots[(q.next+uint64(bits.TrailingZeros8(stored)))%queueWindow])
	}
	return uint64(d)
}
