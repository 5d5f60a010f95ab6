package play

import (
	"cmp"

	"github.com/arenad/arenad/front/wording"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/store"
)

// Carry implements lobby.Client.
func (c *conn) Carry(game *games.Info) (match.Sink, string) {
	if c.human != nil {
		return c.human, game.Picture()
	}
	if game.Wire != games.Lines {
		return nil, ""
	}
	return c.out, ""
}

// Notify implements lobby.Client.
func (c *conn) Notify(event lobby.Event) {
	if c.human != nil {
		c.human.note(event)
	}
	switch e := event.(type) {
	case lobby.Queued:
		c.unconfirmed.Store(nil)
		c.put(c.confirm("queued", e.Ticket, e.Ticket.Opponents))
	case lobby.JoinedLounge:
		c.put(c.confirm("joinedLounge", e.Ticket, ""))
	case *lobby.LoungeView:
		self := c.ladder.MemberID()
		view := c.server.views.of(e)
		c.out.PutLatest(func(dst []byte) []byte { return view.appendFor(dst, self) })
	case lobby.Notice:
		c.put(struct {
			T       string       `json:"t"`
			Message lobby.Notice `json:"message"`
		}{"notice", e})
	case lobby.ChallengeState:
		c.put(struct {
			T        string  `json:"t"`
			Incoming *party  `json:"incoming"`
			Outgoing *party  `json:"outgoing"`
			Game     string  `json:"game,omitempty"`
			Stakes   *stakes `json:"stakes,omitempty"`
		}{"challengeState", newParty(e.Incoming), newParty(e.Outgoing), e.Game, newStakes(e.Stakes)})
	case lobby.Stakes:
		c.put(struct {
			T        string `json:"t"`
			TargetID string `json:"targetId"`
			Game     string `json:"game"`
			*stakes
		}{"stakes", e.TargetID, e.Game, newStakes(&e)})
	case lobby.MatchStart:
		ticket := c.unconfirmed.Swap(nil)
		if ticket != nil {
			kept := lobby.Ticket{Game: e.Match.Game.Name, Pick: e.Match.Seats[e.Seat].Pick}
			c.put(c.confirm("queued", kept, cmp.Or(ticket.Opponents, store.Everyone)))
		}
		c.put(c.matchStart(e))
	case lobby.MatchEnd:
		c.put(c.matchEnd(e))
	case lobby.SignedOut:
		if c.human != nil {
			go c.checkSignIn()
		}
	case lobby.Unseated:
		c.refuse(e.Reason)
	}
}

// info describes a game, or the default one if game is empty.
func (c *conn) info(game string) *games.Info {
	found, _ := c.games.Find(game) // the lobby names only its own
	return found.Info()
}

func (c *conn) confirm(kind string, ticket lobby.Ticket, opponents store.Scope) any {
	var char string
	if picks := c.info(ticket.Game).Picks; len(picks) > 0 {
		char = picks[ticket.Pick]
	}
	// A field is left out where it has its default, so that the usual reply is the original's.
	game := ticket.Game
	if c.info("").Name == game {
		game = ""
	}
	return struct {
		T         string      `json:"t"`
		Char      string      `json:"char,omitempty"`
		Opponents store.Scope `json:"opponents,omitempty"`
		Game      string      `json:"game,omitempty"`
		Warning   string      `json:"warning,omitempty"`
	}{kind, char, opponents, game, c.warning}
}

// party is the other side of a challenge.
type party struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	IsBot bool   `json:"isBot"`
}

func newParty(m *lobby.Member) *party {
	if m == nil {
		return nil
	}
	return &party{m.ID, m.Name, m.Bot}
}

type stakes struct {
	Win           int    `json:"win"`
	Loss          int    `json:"loss"`
	UnratedReason string `json:"unratedReason,omitempty"`
	Text          string `json:"text"`
}

func newStakes(s *lobby.Stakes) *stakes {
	if s == nil {
		return nil
	}
	return &stakes{s.Win, s.Loss, s.Unrated, wording.Stakes(*s)}
}

// duelFields are in the matchStart of a game for two.
type duelFields struct {
	Role       string `json:"role"`
	YourCursor int    `json:"yourCursor"`
	Stage      string `json:"stage"`
	OppName    string `json:"oppName"`
	OppCursor  int    `json:"oppCursor"`
	OppType    string `json:"oppType"`
}

func (c *conn) matchStart(e lobby.MatchStart) any {
	m := e.Match
	message := struct {
		T   string `json:"t"`
		MID string `json:"mid"`
		*duelFields
		buildFields
		Game    string `json:"game"`
		Seat    int    `json:"seat"`
		Join    any    `json:"join,omitempty"`
		Resumed bool   `json:"resumed,omitempty"`
	}{
		T: "matchStart", MID: m.ID, buildFields: newBuildFields(m.Game.Engine),
		Game: m.Game.Name, Seat: e.Seat, Resumed: e.Resumed,
	}
	if len(m.Seats) == 2 {
		you, opp := m.Seats[e.Seat], m.Seats[1-e.Seat]
		message.duelFields = &duelFields{m.Game.Sides[you.Side], you.Pick, m.Arena, opp.Name, opp.Pick, "human"}
		if opp.Kind.IsBot() {
			message.OppType = "bot"
		}
	}
	if e.Join != nil && c.player.Bot {
		message.Join = e.Join
	} else if join := c.server.Joiners[m.Game.Wire]; join != nil && e.Pass != "" {
		message.Join = join(e, c.player)
	}
	return message
}

type result struct {
	// These name players in a game for two, and sides otherwise. They are null if nobody won.
	Winner      *string       `json:"winner"`
	Loser       *string       `json:"loser"`
	WinnerIsBot bool          `json:"winnerIsBot"`
	LoserIsBot  bool          `json:"loserIsBot"`
	YouWon      bool          `json:"youWon"`
	WinnerChar  *string       `json:"winnerChar"`
	Rating      *ratingChange `json:"rating,omitempty"`

	EndReason     string    `json:"endReason"`
	Draw          bool      `json:"draw"`
	Rated         bool      `json:"rated"`
	UnratedReason string    `json:"unratedReason,omitempty"`
	Standing      *standing `json:"standing,omitempty"`
	RatingPending bool      `json:"ratingPending,omitempty"`

	Health *games.Health `json:"health,omitempty"`
}

type ratingChange struct {
	Before int `json:"before"`
	After  int `json:"after"`
	Delta  int `json:"delta"`
}

func (c *conn) matchEnd(e lobby.MatchEnd) any {
	m, you := e.Match, e.Match.Seats[e.Seat]
	r := result{
		YouWon: you.Outcome == store.Win, Draw: you.Outcome == store.Draw,
		EndReason: m.End, UnratedReason: you.Unrated, Health: you.Health,
	}
	if e.Pending {
		r.RatingPending = true
	} else if you.Rated() {
		r.Rated = true
		r.Rating = &ratingChange{you.EloBefore, you.EloAfter, you.EloDelta}
	}
	if you.PlayerID != 0 && !e.Pending {
		r.Standing = newStanding(you.Rating())
	}
	switch sides := c.info(m.Game).Sides; {
	case m.Winner == games.Draw:
	case len(m.Seats) == 2:
		winner, loser := m.Seats[m.Winner], m.Seats[1-m.Winner]
		r.Winner, r.WinnerIsBot = &winner.Name, winner.Kind.IsBot()
		r.WinnerChar = &winner.Role
		r.Loser, r.LoserIsBot = &loser.Name, loser.Kind.IsBot()
	default:
		r.Winner, r.Loser = &sides[m.Winner], &sides[1-m.Winner]
	}
	return struct {
		T      string `json:"t"`
		Result result `json:"result"`
		MID    string `json:"mid"`
		Game   string `json:"game"`
	}{"matchEnd", r, m.ID, m.Game}
}
