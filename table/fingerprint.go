package table

import "github.com/arenad/arenad/games"

// fingerprintTicks is how often a fingerprint takes the match's hash.
const fingerprintTicks = 4

// fingerprint is a match that sums up its course.
type fingerprint struct {
	games.Match
	ticks uint64
	sum   uint64
}

func (f *fingerprint) Step() {
	const prime = 1099511628211 // FNV's
	f.Match.Step()
	f.ticks++
	if f.ticks%fingerprintTicks == 0 {
		f.sum = (f.sum ^ f.Hash()) * prime
	}
}

// Fingerprint is the same for two matches that have gone alike, and in practice for no others. A final
// hash is not enough for that: different games can end in one position. It is 0 unless the config asks.
func (t *Table) Fingerprint() uint64 {
	if t.fingerprint == nil {
		return 0
	}
	return t.fingerprint.sum + t.fingerprint.ticks
}
