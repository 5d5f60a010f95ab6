package web

import (
	"fmt"
	"slices"
	"strings"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/store"
)

// chart is a line of ratings. Its coordinates are percentages, so the page can give it any size.
type chart struct {
	Points      string
	Rules       []chartRule
	Seasons     []chartSeason // those that begin within it
	Matches     int
	First, Last int
	LastY       float64
}

// chartRule is a labelled line across the chart: a round rating, or a house level.
type chartRule struct {
	Y     float64
	Label string
	House bool
}

type chartSeason struct {
	X    float64
	Name string
}

func newChart(history []store.SeasonRatings, house []games.HouseLevel) *chart {
	var ratings []int
	for _, run := range history {
		ratings = append(ratings, run.Ratings...)
	}
	if len(ratings) < 2 {
		return nil
	}
	step := 25
	for slices.Max(ratings)-slices.Min(ratings) > 4*step {
		step *= 2
	}
	low := (slices.Min(ratings) - 1) / step * step
	high := (slices.Max(ratings)/step + 1) * step
	y := func(rating int) float64 { return 100 * float64(high-rating) / float64(high-low) }
	c := &chart{Matches: len(ratings) - len(history), First: ratings[0], Last: ratings[len(ratings)-1]}
	var points strings.Builder
	played := 0
	x := func(matches int) float64 { return 100 * float64(matches) / float64(c.Matches) }
	for _, run := range history {
		if played > 0 {
			c.Seasons = append(c.Seasons, chartSeason{x(played), run.Season})
		}
		for i, rating := range run.Ratings {
			fmt.Fprintf(&points, "%.1f,%.1f ", x(played+i), y(rating))
		}
		played += len(run.Ratings) - 1
	}
	c.Points, c.LastY = points.String(), y(c.Last)
	for rating := low; rating <= high; rating += step {
		c.Rules = append(c.Rules, chartRule{Y: y(rating), Label: fmt.Sprint(rating)})
	}
	for _, level := range house {
		if level.Rating >= low && level.Rating <= high {
			c.Rules = append(c.Rules, chartRule{y(level.Rating), "House " + level.Name, true})
		}
	}
	return c
}
