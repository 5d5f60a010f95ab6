// Package udp seats the players of a game whose wire is netcode. A player gets an invitation, which
// is a connect token, by some private way, and then needs nothing but the UDP port.
package udp

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"net/netip"
	"path"
	"strings"
	"time"

	"github.com/arenad/arenad/front/rest"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/transport/invite"
	"github.com/arenad/arenad/transport/netcode"
)

// Config describes a port.
type Config struct {
	ProtocolID uint64
	Listen     netip.AddrPort
	Public     []netip.AddrPort // as in netcode.Config
	URL        string           // where Routes are served; empty if nowhere
	Maps       []*games.Map     // offered to clients; the first is the one played
	Lifetime   time.Duration    // of an invitation
}

// Port is a netcode server whose tokens say which map is played, and where to ask about them.
type Port struct {
	*netcode.Server
	config  Config
	boot    string
	note    []byte
	endings endings
}

// open completes a server's config and starts it. Nobody connects before the first invitation.
func (p *Port) open(config Config, server netcode.Config) (err error) {
	p.config, p.boot = config, rand.Text()[:8]
	played := config.Maps[0]
	p.note, err = json.Marshal(invite.Note{Map: played.Name, MapHash: played.Hash, URL: config.URL, Boot: p.boot})
	if err != nil {
		return err
	}
	server.ProtocolID, server.Listen, server.Public = config.ProtocolID, config.Listen, config.Public
	p.Server, err = netcode.Listen(server)
	if err != nil {
		return err
	}
	// Every invitation is the same size, so if this one fits, all do.
	if _, err = p.issue(&netcode.UserData{}).Marshal(); err != nil {
		p.Close()
	}
	return err
}

func (p *Port) issue(data *netcode.UserData) *netcode.Token {
	token := p.Issue(data, p.config.Lifetime)
	token.Note = p.note
	return token
}

func (p *Port) invite(data *netcode.UserData) []byte {
	token, _ := p.issue(data).Marshal() // open has tried it
	return token
}

// Routes are the public HTTP routes that invitations point to, by pattern.
func (p *Port) Routes() map[string]rest.Route {
	return map[string]rest.Route{"GET /api/maps/{name}": p.mapFile, "GET /api/invites/{id}": p.status}
}

func (p *Port) mapFile(r *http.Request) (any, error) {
	name := r.PathValue("name")
	for _, m := range p.config.Maps {
		if strings.EqualFold(m.Name, name) || strings.EqualFold(m.Name+path.Ext(name), name) {
			return rest.File{ContentType: "text/plain; charset=utf-8", Data: m.Data, Volatile: true}, nil
		}
	}
	return nil, rest.NotFound("map not found")
}

func (p *Port) status(r *http.Request) (any, error) {
	id, err := hex.DecodeString(r.PathValue("id"))
	if err != nil || len(id) != len(netcode.TokenID{}) {
		return nil, rest.NotFound("invitation not found")
	}
	token := netcode.TokenID(id)
	ended := p.endings.find(token)
	spent := ended != nil || p.Spent(token)
	return invite.Status{Spent: spent, Boot: p.boot, Protocol: p.config.ProtocolID, Ended: ended}, nil
}

// sink is a connection as a match sees it. It is never behind: UDP drops what it cannot carry.
type sink struct{ *netcode.Conn }

func (sink) Ready() bool { return true }
