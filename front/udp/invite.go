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

func (asked inviteRequest) ticket() lobby.Ticket {
	return lobby.Ticket{
		Party: asked.Party, PartySize: lobby.ReadPartySize(asked.PartySize.String()),
		Opponents: store.Scope(asked.Opponents), Version: asked.Version,
	}
}

// check refuses now what the lobby would refuse later, when the wire could not say why.
func (a *Arena) check(asked inviteRequest) error {
	if asked.Game != "" && !strings.EqualFold(asked.Game, a.Game.Name) {
		return &lobby.Error{
			Code:    "invalid_game",
			Message: fmt.Sprintf("only %s needs an invitation, not %.40q", a.Game.Name, asked.Game),
		}
	}
	return cmp.Or(asked.ticket().Check(), asked.ticket().CheckPartySize(a.Game))
}

func (a *Arena) grant(who store.Player, remote string, asked inviteRequest) ([]byte, error) {
	if err := a.invitations.Take(lobby.ClientOf(share.From(remote), who), 1); err != nil {
		return nil, store.Refusal("too many invitations: " + err.Error())
	}
	c := claim{playerID: who.ID, ticket: asked.ticket(), askedFrom: gate.Parse(remote)}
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
			asked, ok := readWords(call.Args)
			if !ok {
				return commands.Refusef("usage: invite %s", usage)
			}
			if err := a.check(asked); err != nil {
				return commands.Refusef("%v", err)
			}
			token, err := a.grant(call.Player, call.RemoteAddr().String(), asked)
			_, _ = call.Write(token) // the client may have gone
			return err
		},
	}
}

// readWords takes a game, and then each option as "party X", "party=X" or either after "--".
func readWords(words []string) (asked inviteRequest, ok bool) {
	if len(words) == 0 {
		return asked, false
	}
	for asked.Game, words = words[0], words[1:]; len(words) > 0; words = words[1:] {
		name, value, joined := strings.Cut(strings.TrimPrefix(words[0], "--"), "=")
		field := map[string]*string{
			"party": &asked.Party, "partysize": (*string)(&asked.PartySize),
			"opponents": &asked.Opponents, "version": &asked.Version,
		}[strings.ToLower(name)]
		if field == nil || !joined && len(words) < 2 {
			return asked, false
		}
		if !joined {
			words = words[1:]
			value = words[0]
		}
		*field = value
	}
	return asked, true
}

const maxRequestBytes = 4096

// Invite is POST /api/invites.
func (a *Arena) Invite(r *http.Request) (any, error) {
	query := r.URL.Query()
	asked := inviteRequest{
		Game: query.Get("game"), Party: query.Get("party"), PartySize: json.Number(query.Get("partySize")),
		Opponents: query.Get("opponents"), Version: query.Get("version"),
	}
	body := json.NewDecoder(http.MaxBytesReader(nil, r.Body, maxRequestBytes))
	body.DisallowUnknownFields()
	if err := body.Decode(&asked); err != nil && !errors.Is(err, io.EOF) {
		return nil, &rest.Problem{
			Status: http.StatusBadRequest, Code: "invalid_body",
			Message: "the body must be empty or JSON with game, party, partySize, opponents and version: " +
				err.Error(),
		}
	}
	if refusal, ok := errors.AsType[*lobby.Error](a.check(asked)); ok {
		return nil, &rest.Problem{Status: http.StatusBadRequest, Code: refusal.Code, Message: refusal.Message}
	}
	who, err := rest.KeyHolder(r.Context(), cmp.Or(rest.BearerKey(r), query.Get("token")), a.Store.BotByKey, "blocked")
	if err != nil {
		return nil, err
	}
	token, err := a.grant(who, r.RemoteAddr, asked)
	if err != nil {
		return nil, &rest.Problem{Status: http.StatusTooManyRequests, Code: "rate_limited", Message: err.Error()}
	}
	return rest.File{
		ContentType: "application/octet-stream", Name: a.Game.Name + ".token", Data: token, Volatile: true,
	}, nil
}
