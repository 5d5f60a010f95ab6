package web

import (
	"cmp"
	"net/http"

	"github.com/arenad/arenad/games"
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
	player, m, err := s.Lobby.Redeem(query.Get("pass"))
	if err != nil {
		return player, "", NotFound("This link was for a match that has ended.")
	}
	return player, m.ID, mayPlay(player)
}

// play is the page of a seat: ?match=ID for the visitor's own, or ?pass= for a terminal player's.
func (s *Site) play(w http.ResponseWriter, r *http.Request, visitor store.Player) (*Page, error) {
	_, matchID, err := s.seatHolder(w, r, visitor)
	if err != nil {
		return nil, err
	}
	m := s.Lobby.Find(matchID)
	if m == nil {
		if past, err := s.Store.Match(r.Context(), matchID); err == nil {
			return redirect(w, r, "/matches/"+past.ID)
		}
		return redirect(w, r, "/lounge")
	}
	view := liveStage(m, modePlay)
	return &Page{Template: "play", Title: view.Title(), Section: "lounge", Script: "play", Data: view}, nil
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
		s.Play.ServeHuman(socket, player, share.From(r.RemoteAddr), matchID)
	}
	return nil
}
