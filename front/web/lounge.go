package web

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"

	"github.com/arenad/arenad/front/play"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// mayPlay says why a player cannot take a human seat.
func mayPlay(player store.Player) error {
	switch {
	case player.Banned:
		return store.ErrBanned
	case player.Bot:
		return store.ErrBot
	}
	return nil
}

func (s *Site) lounge(w http.ResponseWriter, r *http.Request, visitor store.Player) (*Page, error) {
	if visitor.ID == 0 && s.Signup.Closed() {
		return redirect(w, r, "/account")
	}
	player, err := s.orGuest(w, r, visitor)
	return &Page{Template: "lounge", Title: "Lounge", Section: "lounge", Script: "lounge", Data: struct {
		Player store.Player
		Games  []*games.Info
	}{player, s.games()}}, cmp.Or(err, mayPlay(player))
}

// seatHolder is who a request plays as, and the one match that it is for, if any. A pass stands for
// its player in that match alone.
func (s *Site) seatHolder(
	w http.ResponseWriter, r *http.Request, visitor store.Player,
) (_ store.Player, matchID string, _ error) {
	query := r.URL.Query()
	if !query.Has("pass") {
		player, err := s.orGuest(w, r, visitor)
		return player, query.Get("match"), cmp.Or(err, mayPlay(player))
	}
	if !lobby.IsPass(query.Get("pass")) {
		return visitor, "", NotFound("This link is incomplete. Copy all of it: a terminal may show it on two lines.")
	}
	player, m, err := s.Lobby.Redeem(query.Get("pass"))
	if err != nil {
		return player, "", NotFound("This link was for a match that has ended.")
	}
	return player, m.ID, mayPlay(player)
}

// play is the page of a seat: ?match=ID for the visitor's own, or ?pass= for a terminal player's.
func (s *Site) play(w http.ResponseWriter, r *http.Request, visitor store.Player) (*Page, error) {
	if id := r.URL.Query().Get("match"); id != "" && !s.isPlaying(s.known(r, visitor), id) {
		return redirect(w, r, "/matches/"+url.PathEscape(id)) // where a friend can watch, or the replay is
	}
	player, matchID, err := s.seatHolder(w, r, visitor)
	if err != nil {
		return nil, err
	}
	m := s.Lobby.Find(matchID)
	if m == nil {
		return redirect(w, r, "/lounge")
	}
	view := playPage{stage: liveStage(m, modePlay), Grace: int(s.Lobby.Grace(m.Game).Seconds())}
	if player.ID != 0 {
		view.LeavingCost = s.Lobby.LeavingCost()
	}
	return &Page{Template: "play", Title: view.Title(), Section: "lounge", Script: "play", Data: view}, nil
}

type playPage struct {
	stage
	Grace       int // seconds
	LeavingCost int // 0 for a guest
}

func (s *Site) isPlaying(player store.Player, matchID string) bool {
	named := func(m *lobby.LiveMatch) bool { return m.ID == matchID }
	return player.Handle != "" && slices.ContainsFunc(s.Lobby.Playing(player), named)
}

// seats lists the visitor's matches in play, so that every page can offer the way back.
func (s *Site) seats(w http.ResponseWriter, r *http.Request) error {
	visitor, err := s.signedIn(r)
	if err != nil {
		return err
	}
	type seat struct {
		ID    string `json:"id"`
		Title string `json:"title"`
	}
	seats := []seat{}
	if player := s.known(r, visitor); player.Handle != "" && !player.Bot {
		for _, m := range s.Lobby.Playing(player) {
			seats = append(seats, seat{m.ID, m.Game.Title})
		}
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	return json.NewEncoder(w).Encode(seats)
}

func (s *Site) playSocket(w http.ResponseWriter, r *http.Request) error {
	visitor, err := s.signedIn(r)
	if err != nil {
		return err
	}
	player, matchID, err := s.seatHolder(w, r, visitor)
	if err != nil {
		return err
	}
	s.sockets.Add(1)
	defer s.sockets.Done()
	if socket := upgrade(w, r); socket != nil {
		s.Play.ServeHuman(socket, play.Browser{
			Player: player, From: share.From(r.RemoteAddr), MatchID: matchID,
			SignedIn: func() bool {
				now, err := s.signedIn(r)
				return err != nil || now.ID == visitor.ID
			},
		})
	}
	return nil
}
