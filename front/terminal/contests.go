package terminal

import (
	"context"
	"time"

	"github.com/arenad/arenad/contest"
	"github.com/arenad/arenad/front/standings"
	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/front/wording"
	"github.com/arenad/arenad/store"
)

const contestRefresh = 2 * time.Second

// contests is the standings of one contest at a time.
type contests struct {
	*Visit
	list     []store.Contest
	index    int
	standing *contest.View // nil if there is none
	readAt   time.Time
	cursor   cursor
}

func (v *Visit) showContests() {
	list, err := query(v.server.Contests.List)
	if !v.refused(err) {
		v.show(&contests{Visit: v, list: list})
	}
}

func (s *contests) refresh() {
	if len(s.list) == 0 || time.Since(s.readAt) < contestRefresh {
		return
	}
	s.readAt = time.Now()
	standing, err := query(func(ctx context.Context) (*contest.View, error) {
		return s.server.Contests.View(ctx, s.list[s.index].Name)
	})
	if !s.refused(err) {
		s.standing = standing
	}
}

func (s *contests) Draw(c *Canvas) {
	s.Animate(1)
	s.refresh()
	in := c.Panel(Middle(s.widePage(c, "Contests"), 78, 32), "", false)
	c.Hints("←→", "contest", "E", "enter or leave", "↑↓", "scroll", "Esc", "back")
	v := s.standing
	if v == nil {
		c.Centered(in, in.Min.Y+2, Faint, "There are no contests yet.")
		return
	}
	lines := standings.Table(v)
	c.Text(c.Text(in.Min.X, in.Min.Y, Gold, v.Name)+2, in.Min.Y, Faint, standings.Terms(v))
	c.Text(in.Min.X, in.Min.Y+1, Plain, wording.Capital(standings.Progress(v)))
	c.Text(in.Min.X, in.Min.Y+3, Faint, lines[0])
	c.Text(in.Min.X, in.Max.Y-1, Faint, standings.CloseMark+" is too close to call against the next place.")
	in.Min.Y += 4
	in.Max.Y--
	for i, y := range s.cursor.rows(in, len(v.Standings)) {
		style := Plain
		if i == s.cursor.index {
			c.Highlight(in, y)
		}
		if v.Standings[i].Handle == s.player.Handle {
			style = good
		}
		c.Text(in.Min.X, y, style, lines[i+1])
	}
}

func (s *contests) Press(key tty.Key) {
	switch step := Steer(key).X; {
	case GoesBack(key):
		s.showLadder()
	case s.standing == nil:
	case key.Name == "e":
		_, err := query(func(ctx context.Context) (any, error) { return nil, s.enterOrLeave(ctx) })
		s.refused(err)
		s.readAt = time.Time{}
	case step != 0:
		s.index = Wrap(s.index+step, len(s.list))
		s.readAt, s.cursor = time.Time{}, cursor{}
	default:
		s.cursor.move(key, len(s.standing.Standings))
	}
}

func (s *contests) enterOrLeave(ctx context.Context) error {
	switch {
	case s.guest():
		return store.Refusal("a guest cannot enter: connect with an SSH key")
	case s.standing.StandingOf(s.player.ID) != nil:
		return s.server.Contests.Leave(ctx, s.standing.Name, s.player)
	}
	return s.server.Contests.Enter(ctx, s.standing.Name, s.player, false)
}
