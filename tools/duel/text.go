package duel

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/arenad/arenad/rating"
)

// WriteText writes the report for people.
func (r *Report) WriteText(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	took := time.Duration(r.Seconds * float64(time.Second)).Round(10 * time.Millisecond)
	fmt.Fprintf(w, "%s: %d games in %v, %.0f times real time\n\n", r.info.Title, len(r.Games), took, r.Speed)
	if len(r.Bots) == 2 {
		r.writeDuel(w)
	} else {
		r.writeRoundRobin(w)
	}
	r.writeBots(w)
	if r.Forfeits > 0 {
		fmt.Fprintf(w, "\nFaults ended %d of the games.\n", r.Forfeits)
	}
	if playedOut := len(r.Games) - r.Forfeits; r.DistinctGames < playedOut {
		fmt.Fprintf(w, "\nOnly %d of %d games differed. A pair with a repeated game is no evidence, and is left out.\n",
			r.DistinctGames, playedOut)
	}
	return w.Flush()
}

func (r *Report) writeDuel(w io.Writer) {
	p := r.Pairings[0]
	fmt.Fprintf(w, "%s against %s\n", p.Bot, p.Opponent)
	fmt.Fprintf(w, "  Score\t%.1f%%, with %d won, %d drawn and %d lost\n", 100*p.Score, p.Wins, p.Draws, p.Losses)
	fmt.Fprintf(w, "  Elo\t%s\n", describe(p.Estimate))
	fmt.Fprintf(w, "  Pairs\t%v with 0, 0.5, 1, 1.5 and 2 points\n", p.Pairs)
	if r.SPRT != nil {
		fmt.Fprintf(w, "  SPRT\t%v\n", r.SPRT)
	}
	fmt.Fprintf(w, "\n%s\n", r.conclusion())

	fmt.Fprintf(w, "\n%s\tWON\tDRAWN\tLOST\tSCORE\n", p.Bot)
	bot := r.Bots[0]
	writeTallies(w, "on side ", bot.BySide)
	writeTallies(w, "as ", bot.ByRole)
	writeTallies(w, "against ", bot.ByOpponentRole)
}

func (r *Report) conclusion() string {
	p := r.Pairings[0]
	switch {
	case r.SPRT != nil && r.SPRT.Verdict == rating.Passed:
		return fmt.Sprintf("%s passes: its lead is over %g Elo.", p.Bot, r.SPRT.Elo0)
	case r.SPRT != nil && r.SPRT.Verdict == rating.Failed:
		return fmt.Sprintf("%s fails: its lead is under %g Elo.", p.Bot, r.SPRT.Elo1)
	case p.Pairs.Count() < minPairs:
		return fmt.Sprintf("There is no verdict: that takes %d distinct pairs, and these games had %d.",
			minPairs, p.Pairs.Count())
	case r.SPRT != nil:
		return "The test has no verdict yet."
	case p.Low > 0:
		return p.Bot + " is the stronger."
	case p.High < 0:
		return p.Opponent + " is the stronger."
	}
	return "These games do not tell them apart."
}

func (r *Report) writeRoundRobin(w io.Writer) {
	ranked := make([]int, len(r.Bots))
	for i := range ranked {
		ranked[i] = i
	}
	slices.SortStableFunc(ranked, func(i, j int) int { return cmp.Compare(r.Bots[j].Elo, r.Bots[i].Elo) })
	fmt.Fprint(w, "\tELO\tWON\tDRAWN\tLOST\tSCORE")
	for _, j := range ranked {
		fmt.Fprint(w, "\t", r.Bots[j].Name)
	}
	for _, i := range ranked {
		fmt.Fprintf(w, "\n%s\t%s\t%s", r.Bots[i].Name, signed(r.Bots[i].Elo), r.Bots[i].cells())
		for _, j := range ranked {
			if i == j {
				fmt.Fprint(w, "\t-")
			} else {
				fmt.Fprintf(w, "\t%.1f%%", 100*r.pairs(i, j).Score())
			}
		}
	}
	fmt.Fprint(w, "\n\n")
	for _, p := range r.Pairings {
		fmt.Fprintf(w, "%s against %s\t%s\n", p.Bot, p.Opponent, describe(p.Estimate))
	}
	fmt.Fprint(w, "\n\tWON\tDRAWN\tLOST\tSCORE\n")
	for _, i := range ranked {
		writeTallies(w, r.Bots[i].Name+" on side ", r.Bots[i].BySide)
	}
}

// writeBots says what each name stands for, and how each program kept up.
func (r *Report) writeBots(w io.Writer) {
	fmt.Fprintln(w)
	for _, bot := range r.Bots {
		fmt.Fprintf(w, "%s\t%s\n", bot.Name, strings.Join(strings.Fields(bot.Spec), " "))
		if h := bot.Health; h != nil {
			fmt.Fprintf(w, "\tanswers in %g ms (p99 %g ms, of %.0f on the ladder); dropped inputs %d, chat %d\n",
				h.ResponseP50Ms, h.ResponseP99Ms, 1000/float64(r.info.TickRate), h.DroppedInputs, h.DroppedChat)
			if h.IdleSeats > 0 {
				fmt.Fprintf(w, "\tpressed nothing in %d of its seats; if it thinks on another thread, give --rate %d\n",
					h.IdleSeats, r.info.TickRate)
			}
		}
	}
}

func writeTallies(w io.Writer, prefix string, tallies map[string]*Tally) {
	for _, name := range slices.Sorted(maps.Keys(tallies)) {
		fmt.Fprintf(w, "  %s%s\t%s\n", prefix, name, tallies[name].cells())
	}
}

func (t *Tally) cells() string {
	return fmt.Sprintf("%d\t%d\t%d\t%.1f%%", t.Wins, t.Draws, t.Losses, 100*t.score())
}

func describe(e rating.Estimate) string {
	return fmt.Sprintf("%s (95%%: %s to %s)", signed(e.Elo), signed(e.Low), signed(e.High))
}

func signed(elo float64) string {
	if math.Abs(elo) >= rating.MaxLead {
		return fmt.Sprint(math.Inf(int(elo)))
	}
	return fmt.Sprintf("%+d", int(math.Round(elo)))
}

func (t *Test) String() string {
	return fmt.Sprintf("%s, with LLR %.2f (fails at %.2f, passes at %.2f) for %g against %g Elo",
		t.Verdict, t.LLR, t.Lower, t.Upper, t.Elo1, t.Elo0)
}

// Progress is the first pairing's state in a few words.
func (r *Report) Progress() string {
	p := r.Pairings[0]
	text := fmt.Sprintf("%s +%d =%d -%d", p.Bot, p.Wins, p.Draws, p.Losses)
	if r.SPRT != nil {
		text += fmt.Sprintf(", LLR %.2f of ±%.2f", r.SPRT.LLR, r.SPRT.Upper)
	}
	return text
}
