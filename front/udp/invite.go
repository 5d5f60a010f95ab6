package udp

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"strings"

	"github.com/arenad/arenad/front/commands"
	"github.com/arenad/arenad/front/rest"
	"github.com/arenad/arenad/internal/hint/sshhint"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/transport/gate"
	"github.com/arenad/arenad/transport/netcode"
)

// claim is the sealed part of an invitation to the arena. Whether its player is held to the motor
// limits follows from who that is, and from nothing that the client sends.
type claim struct {
	playerID  int64
	ticket    lobby.Ticket // its Party, PartySize, Opponents and Version
	pass      string       // for a seat that a challenge or a queue has reserved; it replaces the rest
	askedFrom netip.Addr   // invalid with a pass
}

func (c *claim) texts() []*string {
	return []*string{&c.ticket.Party, (*string)(&c.ticket.Opponents), &c.ticket.Version, &c.pass}
}

func (c claim) userData() (data *netcode.UserData) {
	data = new(netcode.UserData)
	out := binary.LittleEndian.AppendUint64(data[:0], uint64(c.playerID))
	address, _ := c.askedFrom.MarshalBinary() // never fails
	out = append(append(out, byte(len(address))), address...)
	out = append(out, byte(c.ticket.PartySize))
	for _, text := range c.texts() {
		out = append(append(out, byte(len(*text))), *text...)
	}
	return data
}

func readClaim(data *netcode.UserData) (c claim) {
	in := bytes.NewBuffer(data[:])
	c.playerID = int64(binary.LittleEndian.Uint64(in.Next(8)))
	_ = c.askedFrom.UnmarshalBinary(in.Next(int(in.Next(1)[0]))) // the server has sealed it
	c.ticket.PartySize = int(in.Next(1)[0])
	for _, text := range c.texts() {
		*text = string(in.Next(int(in.Next(1)[0])))
	}
	return c
}

// inviteRequest is what a player may ask of an invitation.
type inviteRequest struct {
	Game      string      `json:"game"`
	Party     string      `json:"party"`
	PartySize json.Number `json:"partySize"`
	Opponents string      `json:"opponents"`
	Version   string      `json:"version"`
}

func (w inviteRequest) ticket() lobby.Ticket {
	return lobby.Ticket{
		Party: w.Party, PartySize: lobby.ReadPartySize(w.PartySize.String()),
		Opponents: store.Scope(w.Opponents), Version: w.Version,
	}
}

// check refuses now what the lobby would refuse later, when the wire could not say why.
func (a *Arena) check(w inviteRequest) error {
	if w.Game != "" && !strings.EqualFold(w.Game, a.Game.Name) {
		return &lobby.Error{
			Code:    "invalid_game",
			Message: fmt.Sprintf("only %s needs an invitation, not %.40q", a.Game.Name, w.Game),
		}
	}
	return cmp.Or(w.ticket().Check(), w.ticket().CheckPartySize(a.Game))
}

func (a *Arena) grant(who store.Player, remote string, w inviteRequest) ([]byte, error) {
	if err := a.invitations.Take(lobby.ClientOf(share.From(remote), who), 1); err != nil {
		return nil, store.Refusal("too many invitations: " + err.Error())
	}
	c := claim{playerID: who.ID, ticket: w.ticket(), askedFrom: gate.Parse(remote)}
	return a.invite(c.userData()), nil
}

// Join is the play.Joiner that hands a reserved seat to a bot on the bot protocol.
func (a *Arena) Join(start lobby.MatchStart, player store.Player) any {
	return map[string][]byte{"token": a.invite(claim{playerID: player.ID, pass: start.Pass}.userData())}
}

// Command is `ssh HOST invite`.
func (a *Arena) Command() commands.Command {
	usage := a.Game.Name + " [party CODE] [partySize N] [opponents all|bots|humans] [version NAME]"
	return commands.Command{
		Names: []string{"invite"}, Usage: usage, Help: "print a connect token, to be saved in a file", ForBot: true,
		Run: func(call *commands.Call) error {
			if call.Terminal != nil {
				return commands.Refusef("an invitation is binary, and a terminal would garble it: "+
					"use `%s MYBOT@HOST invite %s > bot.token`", sshhint.Bot, a.Game.Name)
			}
			w, ok := readWords(call.Args)
			if !ok {
				return commands.Refusef("usage: invite %s", usage)
			}
			if err := a.check(w); err != nil {
				return commands.Refusef("%v", err)
			}
			token, err := a.grant(call.Player, call.RemoteAddr().String(), w)
			_, _ = call.Write(token) // the client may have gone
			return err
		},
	}
}

// readWords takes a game, and then each option as "party X", "party=X" or either after "--".
func readWords(words []string) (w inviteRequest, ok bool) {
	if len(words) == 0 {
		return w, false
	}
	for w.Game, words = words[0], words[1:]; len(words) > 0; words = words[1:] {
		name, value, joined := strings.Cut(strings.TrimPrefix(words[0], "--"), "=")
		field := map[string]*string{
			"party": &w.Party, "partysize": (*string)(&w.PartySize), "opponents": &w.Opponents, "version": &w.Version,
		}[strings.ToLower(name)]
		if field == nil || !joined && len(words) < 2 {
			return w, false
		}
		if !joined {
			words = words[1:]
			value = words[0]
		}
		*field = value
	}
	return w, true
}

const maxRequestBytes = 4096

// Invite is POST /api/invites.
func (a *Arena) Invite(r *http.Request) (any, error) {
	query := r.URL.Query()
	w := inviteRequest{
		Game: query.Get("game"), Party: query.Get("party"), PartySize: json.Number(query.Get("partySize")),
		Opponents: query.Get("opponents"), Version: query.Get("version"),
	}
	body := json.NewDecoder(http.MaxBytesReader(nil, r.Body, maxRequestBytes))
	body.DisallowUnknownFields()
	if err := body.Decode(&w); err != nil && !errors.Is(err, io.EOF) {
		return nil, &rest.Problem{
			Status: http.StatusBadRequest, Code: "invalid_body",
			Message: "the body must be empty or JSON with game, party, partySize, opponents and version: " +
				err.Error(),
		}
	}
	if refusal, ok := errors.AsType[*lobby.Error](a.check(w)); ok {
		return nil, &rest.Problem{Status: http.StatusBadRequest, Code: refusal.Code, Message: refusal.Message}
	}
	_, key, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	who, err := a.Store.BotByKey(r.Context(), strings.TrimSpace(cmp.Or(key, query.Get("token"))))
	switch {
	case errors.Is(err, store.ErrNotFound):
		return nil, &rest.Problem{
			Status: http.StatusUnauthorized, Code: "invalid_key",
			Message: "send `Authorization: Bearer KEY`, with a key from `ssh HOST token`",
		}
	case errors.Is(err, store.ErrHuman), errors.Is(err, store.ErrBanned):
		return nil, &rest.Problem{Status: http.StatusForbidden, Code: "blocked", Message: err.Error()}
	case err != nil:
		return nil, err
	}
	token, err := a.grant(who, r.RemoteAddr, w)
	if err != nil {
		return nil, &rest.Problem{Status: http.StatusTooManyRequests, Code: "rate_limited", Message: err.Error()}
	}
	return rest.File{
		ContentType: "application/octet-stream", Name: a.Game.Name + ".token", Data: token, Volatile: true,
	}, nil
}
