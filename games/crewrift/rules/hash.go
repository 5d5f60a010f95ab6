package rules

import "math/bits"

// hash is 64-bit FNV-1a over whole words.
type hash uint64

const hashStart, hashPrime = 14695981039346656037, 1099511628211

func (h hash) add(v int) hash     { return (h ^ hash(v)) * hashPrime }
func (h hash) two(a, b int) hash  { return h.add(a).add(b) }
func (h hash) flag(set bool) hash { return h.add(bit(set)) }

func (h hash) list(values []int) hash {
	h = h.add(len(values))
	for _, v := range values {
		h = h.add(v)
	}
	return h
}

// primePowers[n] stands for n multiplications. Adding a zero only multiplies, so a word and the run
// of zeros after it cost one step, and most of the state is such runs.
var primePowers = func() (powers [MaxSeats + 2]hash) {
	powers[0] = 1
	for n := 1; n < len(powers); n++ {
		powers[n] = powers[n-1] * hashPrime
	}
	return powers
}()

// Hash is the original server's state hash, so that its recordings can be checked tick by tick.
func (g *Game) Hash() uint64 {
	var slots uint32
	for i := range g.Players {
		slots |= 1 << g.Players[i].Slot
	}
	isDraw, isReadmitting := g.Phase == GameOver && g.Winner == NoRole, g.Round > 0 && g.Tick == 0
	h := hash(hashStart).two(g.Tick, int(g.Phase)).flag(g.Winner == Imposter).
		two(g.timers.gameOver, g.timers.roleReveal).two(g.playStartAt, g.timers.start).
		flag(isDraw).flag(isReadmitting).two(bits.TrailingZeros32(^slots), len(g.Players))
	for i := range g.Players {
		p := &g.Players[i]
		h = h.two(p.Pos.X, p.Pos.Y).two(p.Home.X, p.Home.Y).two(p.Velocity.X, p.Velocity.Y).two(p.Carry.X, p.Carry.Y).
			add(p.lastMovedAt).flag(p.FacingLeft).flag(p.Role == Imposter).flag(p.Alive).
			flag(p.droppedAt == None).add(p.droppedAt).add(p.KillCooldown).two(p.Slot, int(p.Color.Code())).
			two(p.TaskProgress, p.ActiveTask).add(p.TasksDone).two(p.VentCooldown, p.ButtonCalls).
			add(p.chatReadyAt - g.Config.MessageCooldownTicks).add(g.accounts[p.account].Reward).list(p.Tasks)
	}
	h = h.add(len(g.Bodies))
	for _, body := range g.Bodies {
		h = h.two(body.Pos.X, body.Pos.Y).two(int(body.Color.Code()), body.Slot)
	}
	h = h.add(len(g.doneBy))
	for _, done := range g.doneBy {
		h = h.flags(done, len(g.Players))
	}
	m := &g.Meeting
	return uint64(h.list(m.Votes).list(m.Cursors).two(g.timers.voteResult, m.VoteTimer).add(m.Ejected))
}

// flags adds n and then the lowest n bits of set, each as a word.
func (h hash) flags(set uint16, n int) hash {
	h ^= hash(n)
	at := -1
	for ; set != 0; set &= set - 1 {
		next := bits.TrailingZeros16(set)
		h, at = h*primePowers[next-at]^1, next
	}
	return h * primePowers[n-at]
}
