package house

const longestPeriod = 48 // ticks

// metronome notices a rival that keeps to a loop by the clock, whatever becomes of its fighter.
type metronome struct {
	periods [longestPeriod + 1]period
	best    int // 0 until there is one
}

// period is what the rival last did at each tick of a loop of one length.
type period struct {
	choices [longestPeriod]choice
	seen    [longestPeriod]bool
	error   float64 // on the scale of choices.miss
}

func (m *metronome) note(frame int, made choice) {
	m.best = 2
	for length := 2; length <= longestPeriod; length++ {
		p, at := &m.periods[length], frame%length
		p.error *= fading
		switch {
		case !p.seen[at]:
			p.error += 0.25
		case p.choices[at].press != made.press:
			p.error++
		}
		p.choices[at], p.seen[at] = made, true
		if p.error < m.periods[m.best].error {
			m.best = length
		}
	}
}

// predict is the rival's choice in a frame, if some loop has erred less than the alternative.
func (m *metronome) predict(frame int, alternativeError float64) (_ choice, known bool) {
	if !m.errsLessThan(alternativeError) {
		return choice{}, false
	}
	p, at := &m.periods[m.best], frame%m.best
	return p.choices[at], p.seen[at]
}

func (m *metronome) errsLessThan(alternativeError float64) bool {
	return m.best > 0 && m.periods[m.best].error < alternativeError
}
