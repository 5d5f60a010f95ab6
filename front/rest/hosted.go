package rest

import (
	"errors"
	"net/http"

	"github.com/arenad/arenad/hosted"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// hostedRoutes are those of hosted bots.
type hostedRoutes struct {
	*API
	service *hosted.Service
}

// AddHosted adds the routes of hosted bots.
func (a *API) AddHosted(service *hosted.Service) {
	h := hostedRoutes{a, service}
	a.Handle("/api/players/{handle}/bots", h.versions)
	a.Handle("/api/matches/{id}/log", h.log)
	submit := Route(h.submit).Handler(a.log)
	a.handle("POST /api/bots", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		hosted.AllowUpload(w)
		submit.ServeHTTP(w, r)
	}))
}

// keyHolder is the owner of the request's API key, who stays a person or a bot.
func (a *API) keyHolder(r *http.Request) (store.Player, error) {
	return KeyHolder(r.Context(), BearerKey(r), a.Store.PlayerByKey, "access_blocked")
}

func (h hostedRoutes) submit(r *http.Request) (any, error) {
	owner, err := h.keyHolder(r)
	if err != nil {
		return nil, err
	}
	if _, err := h.game(r); err != nil {
		return nil, err
	}
	submitted, err := h.service.SubmitRequest(r, owner)
	if _, over := errors.AsType[*share.Refusal](err); over {
		return nil, &Problem{Status: http.StatusTooManyRequests, Code: "busy", Message: err.Error()}
	}
	if refusal, ok := errors.AsType[store.Refusal](err); ok {
		return nil, &Problem{Status: http.StatusBadRequest, Code: "bot_refused", Message: refusal.Error()}
	}
	if err != nil {
		return nil, err
	}
	return with(h.versionRow(submitted.Version), Object{
		"known": submitted.Known, "title": submitted.Title, "remarks": append([]string{}, submitted.Remarks...),
	}), nil
}

func (h hostedRoutes) versionRow(v store.Version) Object {
	return with(ratingFields(v.Rating), Object{
		"game": v.Game, "version": v.Version, "label": v.Label, "kind": v.Kind, "active": v.Active,
		"state": h.service.StateOf(v), "matches": v.Matches, "wins": v.Wins, "losses": v.Losses,
		"submitted_at": v.SubmittedAt,
	})
}

func (h hostedRoutes) versions(r *http.Request) (any, error) {
	game, err := h.game(r)
	if err != nil {
		return nil, err
	}
	player, err := h.Store.PlayerByHandle(r.Context(), r.PathValue("handle"))
	if err != nil {
		return nil, orNotFound(err, "player not found")
	}
	versions, err := h.Store.Versions(r.Context(), player.ID, game.Name)
	if err != nil {
		return nil, err
	}
	season, err := h.Store.Season(r.Context(), "")
	if err != nil {
		return nil, err
	}
	rows := mapped(versions, h.versionRow)
	for i, v := range versions {
		place, err := h.Store.Place(r.Context(), season, v.Entry)
		if err != nil {
			return nil, err
		}
		rivalries, err := h.Store.Rivalries(r.Context(), season, v.Entry, mostOpponents)
		if err != nil {
			return nil, err
		}
		rows[i]["rank"] = OrNull(place)
		rows[i]["opponents"] = mapped(rivalries, opponentRow)
	}
	return rows, nil
}

func (h hostedRoutes) log(r *http.Request) (any, error) {
	owner, err := h.keyHolder(r)
	if err != nil {
		return nil, err
	}
	report, err := h.service.Report(r.Context(), r.PathValue("id"), owner.ID)
	return report, orNotFound(err, "log not found")
}
