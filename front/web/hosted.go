package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted"
	"github.com/arenad/arenad/hosted/runner"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

const versionOpponents = 30

// versionList is a player's hosted versions in one game, with one of them in detail.
type versionList struct {
	Game     *games.Info
	Owner    string
	Own      bool // the visitor is the owner
	Versions []versionRow
	Shown    *versionRow
	Place    int
	Lead     *versionLead // over the version before
	Rivals   []store.Rivalry
	Matches  []matchRow
}

type versionRow struct {
	store.Version
	Number   int
	State    hosted.State
	Progress float64
}

type versionLead struct{ Over, Elo, Low, High int }

// listVersions details the version that ?version= names, or else the active or newest one.
func (s *Site) listVersions(r *http.Request, game *games.Info, owner, visitor store.Player) (versionList, error) {
	ctx := r.Context()
	list := versionList{Game: game, Owner: owner.Handle, Own: owner.ID == visitor.ID}
	versions, err := s.Store.Versions(ctx, owner.ID, game.Name)
	if err != nil || len(versions) == 0 {
		return list, err
	}
	for _, v := range versions {
		list.Versions = append(list.Versions, versionRow{v, v.Version, s.Hosted.StateOf(v), s.Hosted.Progress(v)})
	}
	wanted, _ := strconv.Atoi(r.URL.Query().Get("version")) // no version is 0
	if !slices.ContainsFunc(versions, func(v store.Version) bool { return v.Version == wanted }) {
		wanted = store.LastVersion(versions).Version
	}
	at := slices.IndexFunc(versions, func(v store.Version) bool { return v.Version == wanted })
	list.Shown = &list.Versions[at]
	shown := versions[at]
	if older := versions[at+1:]; len(older) > 0 && older[0].Proven > 0 && shown.Proven > 0 {
		lead := shown.LeadOver(older[0].Belief)
		list.Lead = &versionLead{older[0].Version, int(lead.Elo), int(lead.Low), int(lead.High)}
	}
	season, err := s.Store.Season(ctx, "")
	if err != nil {
		return list, err
	}
	if list.Place, err = s.Store.Place(ctx, season, shown.Entry); err != nil {
		return list, err
	}
	if list.Rivals, err = s.Store.Rivalries(ctx, season, shown.Entry, versionOpponents); err != nil {
		return list, err
	}
	matches, err := s.Store.ReportedMatches(ctx, shown.Entry, historyLength)
	for _, m := range matches {
		list.Matches = append(list.Matches, matchRow{Match: m, Info: game, Mine: new(m.SeatOf(shown.Entry))})
	}
	return list, err
}

func (s *Site) bots(_ http.ResponseWriter, r *http.Request, visitor store.Player) (*Page, error) {
	chosen, err := s.tabs(r)
	if err != nil {
		return nil, err
	}
	game, _ := s.Lobby.Games().Find(chosen.Game.Name) // tabs has found it
	_, trees := game.(games.Programmable)
	own, err := s.listVersions(r, chosen.Game, visitor, visitor)
	return &Page{Template: "bots", Title: "Bots", Section: "bots", Script: "bots", Data: struct {
		Address                Address
		Tabs                   tabs
		Hosts, Trees, Programs bool
		SignedIn               bool
		List                   versionList
	}{s.Address(), chosen, s.Hosted.Takes(), trees, s.Hosted.TakesPrograms(), visitor.ID != 0, own}}, err
}

func (s *Site) playerBots(_ http.ResponseWriter, r *http.Request, visitor store.Player) (*Page, error) {
	owner, err := s.Store.PlayerByHandle(r.Context(), r.PathValue("handle"))
	if err != nil {
		return nil, orNotFound(err, "No player has that handle.")
	}
	chosen, err := s.tabs(r)
	if err != nil {
		return nil, err
	}
	list, err := s.listVersions(r, chosen.Game, owner, visitor)
	title := owner.Handle + "'s hosted bot"
	return &Page{Template: "player-bots", Title: title, Section: "ladder", Script: "bots", Data: struct {
		Tabs tabs
		List versionList
	}{chosen, list}}, err
}

var errSignIn = &problem{http.StatusUnauthorized, "Sign in first: a hosted bot belongs to a player."}

// uploadBot answers the page's script, with the remarks on what it has taken.
func (s *Site) uploadBot(w http.ResponseWriter, r *http.Request) error {
	if http.NewCrossOriginProtection().Check(r) != nil {
		return errCrossSite
	}
	owner, err := s.signedIn(r)
	if err != nil {
		return err
	}
	if owner.ID == 0 {
		return errSignIn
	}
	hosted.AllowUpload(w)
	submitted, err := s.Hosted.SubmitRequest(r, owner)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(map[string]any{
		"version": submitted.Entry.Version, "known": submitted.Known, "remarks": append([]string{},
			submitted.Remarks...),
	})
}

// ownVersion is the visitor's version that the path names.
func (s *Site) ownVersion(r *http.Request, visitor store.Player) (store.Version, error) {
	if visitor.ID == 0 {
		return store.Version{}, errSignIn
	}
	number, _ := strconv.ParseUint(r.PathValue("version"), 10, 31) // no version is 0
	entry := store.Entry{PlayerID: visitor.ID, Game: r.PathValue("game"), Version: int(number)}
	v, err := s.Store.Version(r.Context(), entry)
	return v, orNotFound(err, "You have no such version.")
}

func (s *Site) changeVersion(w http.ResponseWriter, r *http.Request, visitor store.Player) (*Page, error) {
	v, err := s.ownVersion(r, visitor)
	if err != nil {
		return nil, err
	}
	switch r.PostFormValue("do") {
	case "activate":
		err = s.Hosted.Activate(r.Context(), v.Entry)
	case "withdraw":
		if v.Active { // or the form was sent twice
			err = s.Hosted.Withdraw(r.Context(), visitor.ID, v.Game)
		}
	}
	if err != nil {
		return nil, err
	}
	return redirect(w, r, "/bots?game="+v.Game)
}

func (s *Site) versionFile(w http.ResponseWriter, r *http.Request, visitor store.Player) (*Page, error) {
	v, err := s.ownVersion(r, visitor)
	if err != nil {
		return nil, err
	}
	file, err := s.Store.VersionFile(r.Context(), v.Entry)
	if err != nil {
		return nil, err
	}
	extension := map[runner.Kind]string{runner.Policy: ".onnx", runner.Module: ".wasm"}[runner.Kind(v.Kind)]
	if http.DetectContentType(file) == "application/zip" {
		extension = ".zip"
	}
	name := fmt.Sprintf("%s-v%d%s", v.Game, v.Version, extension)
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", fmt.Sprintf("attachment; filename=%q", name))
	w.Header().Set("Cache-Control", "no-store")
	_, _ = w.Write(file) // the visitor may have gone
	return nil, nil
}

// ownReport is nil unless a version of the visitor's has a report of the match.
func (s *Site) ownReport(ctx context.Context, matchID string, visitor store.Player) (*hosted.Report, error) {
	if visitor.ID == 0 {
		return nil, nil
	}
	report, err := s.Hosted.Report(ctx, matchID, visitor.ID)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return &report, err
}

// ownTreeView returns store.ErrNotFound unless the visitor's own tree held the seat.
func (s *Site) ownTreeView(r *http.Request, view runner.View) ([]byte, error) {
	visitor, err := s.signedIn(r)
	if err != nil {
		return nil, err
	}
	m, err := s.Store.Match(r.Context(), r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	return s.Hosted.TreeView(r.Context(), m, visitor, share.From(r.RemoteAddr), view)
}
