package udp

import (
	"go.uber.org/zap"

	"github.com/arenad/arenad/internal/disconnect"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/transport/netcode"
)

// Table is the port of one private match. Each invitation is for one seat.
type Table struct {
	Port
	run      *match.Run
	log      *zap.Logger
	arrivals chan int       // the seat of each new connection, for a TokenFolder; dropped when full
	holders  map[int]*guest // used only by the server's calls, which come one at a time
}

// OpenTable opens a port for a run with this many seats.
func OpenTable(config Config, run *match.Run, seats int, log *zap.Logger) (*Table, error) {
	t := &Table{run: run, log: log, arrivals: make(chan int, 4*seats), holders: map[int]*guest{}}
	return t, t.open(config, netcode.Config{Accept: t.accept})
}

// Invite makes an invitation that takes a seat, from any connection that holds it.
func (t *Table) Invite(seat int) []byte { return t.invite(&netcode.UserData{byte(seat)}) }

type guest struct {
	table *Table
	seat  int
	conn  *netcode.Conn
	link  *match.Conn // nil if the seat could not be taken
}

func (t *Table) accept(conn *netcode.Conn) netcode.Handler {
	g := &guest{table: t, seat: int(conn.UserData()[0]), conn: conn}
	var err error
	if g.link, err = t.run.Connect(g.seat, match.Reader{Sink: sink{conn}}); err != nil {
		t.endings.hangUp(conn, disconnect.Refused, err.Error()) // and so nothing is received
		return g
	}
	if old := t.holders[g.seat]; old != nil {
		t.endings.hangUp(old.conn, disconnect.Replaced, "")
	}
	t.holders[g.seat] = g
	t.log.Info("connected", zap.Int("seat", g.seat), zap.Stringer("from", conn.Addr()))
	select {
	case t.arrivals <- g.seat:
	default:
	}
	return g
}

func (g *guest) Receive(payload []byte) { _ = g.link.Receive(payload) } // the match counts bad input

func (g *guest) Closed(cause error) {
	reason := g.table.endings.note(g.conn, describe(cause), "")
	if t := g.table; t.holders[g.seat] == g {
		delete(t.holders, g.seat)
		g.link.Close()
		t.log.Info("disconnected", zap.Int("seat", g.seat), zap.String("reason", string(reason)))
	}
}
