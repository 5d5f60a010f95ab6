package rating

import (
	"errors"
	"fmt"
	"math"
)

// SPRT is a sequential test of whether a player leads by Elo1 rather than by Elo0. It is the
// generalized form, which fits the best distribution of pairs under each hypothesis.
type SPRT struct {
	Elo0  float64 `json:"elo0"`
	Elo1  float64 `json:"elo1"`
	Alpha float64 `json:"alpha"` // the chance of passing with a lead of Elo0
	Beta  float64 `json:"beta"`  // the chance of failing with a lead of Elo1
}

// Verdict is what a test says so far.
type Verdict string

// The verdicts.
const (
	Undecided Verdict = "undecided"
	Passed    Verdict = "passed"
	Failed    Verdict = "failed"
)

const maxHypothesis = 2000 // Elo

// Check refuses a test that cannot be run. It is written so that NaN fails.
func (t SPRT) Check() error {
	switch {
	case !(t.Elo0 < t.Elo1):
		return errors.New("the first Elo bound must be below the second")
	case t.Elo0 < -maxHypothesis || t.Elo1 > maxHypothesis:
		return fmt.Errorf("the Elo bounds must be within %d of 0", maxHypothesis)
	case !(t.Alpha > 0 && t.Alpha < 0.5 && t.Beta > 0 && t.Beta < 0.5):
		return errors.New("alpha and beta must be above 0 and below 0.5")
	}
	return nil
}

// LLR is the log of how much likelier the pairs are under Elo1 than under Elo0.
func (t SPRT) LLR(p Pairs) float64 { return p.misfit(Expected(t.Elo0)) - p.misfit(Expected(t.Elo1)) }

// Bounds are Wald's: the test fails at the lower LLR and passes at the upper.
func (t SPRT) Bounds() (lower, upper float64) {
	return math.Log(t.Beta / (1 - t.Alpha)), math.Log((1 - t.Beta) / t.Alpha)
}

// Verdict judges the pairs so far. The first that is not Undecided stands.
func (t SPRT) Verdict(p Pairs) Verdict {
	lower, upper := t.Bounds()
	switch llr := t.LLR(p); {
	case llr >= upper:
		return Passed
	case llr <= lower:
		return Failed
	}
	return Undecided
}
