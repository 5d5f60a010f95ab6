package play

import (
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/system/buildinfo"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

const (
	// Version is the protocol's.
	Version = 2
	// SchemaPath is where REST describes the protocol.
	SchemaPath = "/api/bot/schema"
)

// Every message starts with its "t" field.
type bare struct {
	T string `json:"t"`
}

type errorMessage struct {
	T            string `json:"t"`
	Code         string `json:"code"`
	Msg          string `json:"msg"`
	RetryAfterMs int64  `json:"retryAfterMs,omitempty"`
}

// buildFields let a bot log exactly what it played against.
type buildFields struct {
	Engine string `json:"engine"`
	buildinfo.Build
	Label    string `json:"build"`
	Protocol int    `json:"protocol"`
	Schema   string `json:"schema"`
}

func newBuildFields(engine string) buildFields {
	build := buildinfo.Get()
	return buildFields{Engine: engine, Build: build, Label: build.Label(engine), Protocol: Version, Schema: SchemaPath}
}

func newHi(game *games.Info) any {
	return struct {
		T       string `json:"t"`
		Service string `json:"service"`
		Hint    string `json:"send_hello_with"`
		buildFields
	}{"hi", "ringside-bot", "a key from `ssh HOST token`, unless you came by SSH", newBuildFields(game.Engine)}
}

// keptSeat is a match that is waiting for the player to resume.
type keptSeat struct {
	MID  string `json:"mid"`
	Game string `json:"game"`
}

func newWelcome(game *games.Info, player store.Player, rated rating.Rating, kept []*lobby.LiveMatch) any {
	var seats []keptSeat
	for _, m := range kept {
		seats = append(seats, keptSeat{m.ID, m.Game.Name})
	}
	playerType := store.Human
	if player.Bot {
		playerType = store.Bot
	}
	return struct {
		T          string     `json:"t"`
		FP         string     `json:"fp"`
		Name       string     `json:"name"`
		Elo        int        `json:"elo"`
		Standing   *standing  `json:"standing"`
		Roster     []string   `json:"roster"`
		Channel    string     `json:"channel"`
		PlayerType store.Kind `json:"playerType"`
		KeptSeats  []keptSeat `json:"keptSeats,omitempty"`
		buildFields
	}{
		"welcome", player.Fingerprint, player.Handle, rated.Elo(), newStanding(rated), game.Picks, "bot-api",
		playerType, seats, newBuildFields(game.Engine),
	}
}

// standing is a rating with all that is known of it. The original's fields keep the bare number.
type standing struct {
	Elo         int    `json:"elo"`
	Low         int    `json:"low"`
	High        int    `json:"high"`
	Provisional bool   `json:"provisional"`
	Proven      int    `json:"proven"`
	Needed      int    `json:"needed"`
	Text        string `json:"text"`
}

func newStanding(r rating.Rating) *standing {
	low, high := r.Interval()
	return &standing{r.Elo(), low, high, r.Provisional(), r.Proven, r.Needed, r.String()}
}

func newHelp() any {
	send := make(map[string]string, len(commands))
	for name, command := range commands {
		send[name] = command.help
	}
	return struct {
		T        string            `json:"t"`
		Protocol int               `json:"protocol"`
		Schema   string            `json:"schema"`
		Send     map[string]string `json:"send"`
		Receive  map[string]string `json:"receive"`
	}{"help", Version, SchemaPath, send, map[string]string{
		"welcome":        "You are signed in. keptSeats lists any matches that are waiting for you to resume.",
		"matchStart":     "A match begins. For a game on another wire, join says how to reach your seat.",
		"state":          "The whole fight, once a tick.",
		"matchEnd":       "The result, how the match ended and your rating. You are idle again.",
		"lounge":         "Who else is in the lounge, and the latest chat.",
		"challengeState": "Your incoming or outgoing challenge.",
		"notice":         "A line for people to read.",
		"error":          "A refusal, with a code and what to do.",
	}}
}
