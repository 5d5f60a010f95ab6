package botstrikes

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/internal/failure/disconnect"
	"github.com/arenad/arenad/sdk/reconnect"
	"github.com/arenad/arenad/transport/netcode"
	"github.com/arenad/arenad/transport/stdio"
)

// How a server ends a connection. The error that wraps one has the server's own words.
var (
	// ErrClosed is the ordinary end: the match is over, another connection has the seat, or the server has stopped.
	ErrClosed = errors.New("the server closed the connection")
	// ErrReplaced is the ErrClosed after which a bot should not come back for more.
	ErrReplaced = fmt.Errorf("%w: %s", ErrClosed, disconnect.Replaced.Text())
	// ErrDismissed is for a bot that was refused, kicked or dropped.
	ErrDismissed = errors.New("the server dismissed the bot")
)

const (
	cancelCheck = 50 * time.Millisecond // how long Next may take to notice that its context has ended
	maxEarly    = 3                     // lines kept until the first snapshot: all that the server would let through
)

// Options are an agent's choices. The zero value suits any arenad server.
type Options struct {
	// Map is a .bsm file or the name of a built-in map, which must be the server's. If it is empty,
	// the server's map is found among the built-in ones or fetched.
	Map string
}

// An Agent is one bot's connection. It stays connected however long the bot thinks. One goroutine
// at a time may use it.
type Agent struct {
	clientState
	invitation *invitation
	ended      error // why the connection did
	client     transport
	early      [][]byte // chat from before the first snapshot, when there may be no seat to say it from
}

// transport is netcode, or in a hosted module standard input and output.
type transport interface {
	Receive() ([]byte, error)
	Wait(timeout time.Duration)
	Send(message []byte) error
	Close()
}

// Join is Connect for an invitation in a file.
func Join(ctx context.Context, tokenFile string, options Options) (*Agent, error) {
	if stdio.Hosted {
		return Connect(ctx, nil, options)
	}
	if tokenFile == "" {
		return nil, errors.New("name a token file: one from `ssh HOST invite botstrikes`, " +
			"or from the --tokens folder of `arenad host botstrikes`")
	}
	token, err := os.ReadFile(tokenFile)
	if err != nil {
		return nil, err
	}
	return Connect(ctx, token, options)
}

// Connect joins the server that issued an invitation: the 2048 bytes of a connect token, or the same
// in base64. Where the invitation is at fault, the error wraps one of this package's and says what
// to do. Built for wasip1, to be hosted as a module, it needs neither a token nor options.
func Connect(ctx context.Context, token []byte, options Options) (*Agent, error) {
	if stdio.Hosted {
		a := &Agent{client: stdio.Open()}
		var err error
		a.world, err = maps.Open(games.NewMap("hosted", []byte(os.Getenv(stdio.MapVariable))))
		return a, err
	}
	invitation, err := readInvitation(token)
	if err != nil {
		return nil, err
	}
	a := &Agent{invitation: invitation}
	if a.world, err = invitation.chooseMap(ctx, options.Map); err != nil {
		return nil, err
	}
	if a.client, err = invitation.dial(ctx); err != nil {
		return nil, err
	}
	return a, nil
}

// Map is the server's map, with its navigation mesh for nav.NewFollower. It is nil only if neither
// the invitation nor the options name one.
func (a *Agent) Map() *maps.Map { return a.world }

// Snapshot is the newest snapshot as it came, with nothing predicted.
func (a *Agent) Snapshot() *wire.Snapshot { return &a.newest }

// Poll waits up to the timeout for a snapshot, and returns nil if none has come. The observation is
// valid until the next one. A bot that falls behind gets the newest, and misses no event.
func (a *Agent) Poll(timeout time.Duration) (*Observation, error) {
	for deadline := time.Now().Add(timeout); ; a.client.Wait(timeout) {
		err := a.drain()
		if a.fresh { // the last snapshot comes before the news that it was the last
			a.observe()
			for _, message := range a.early {
				_ = a.client.Send(message)
			}
			a.early = nil
			return &a.observation, nil
		}
		timeout = time.Until(deadline)
		if err != nil || timeout <= 0 {
			return nil, err
		}
	}
}

func (a *Agent) drain() error {
	for {
		message, err := a.client.Receive()
		if message == nil {
			return a.explain(err)
		}
		if err := a.hear(message); err != nil {
			return fmt.Errorf("reading from the server: %w", err)
		}
	}
}

// explain asks the server why it has hung up, once.
func (a *Agent) explain(err error) error {
	switch {
	case a.ended != nil:
	case stdio.Hosted:
		a.ended = err
	case errors.Is(err, netcode.ErrDisconnected):
		a.ended = a.invitation.askWhy(a.newest.Round.Phase == wire.PhaseEnded)
	case errors.Is(err, netcode.ErrTimedOut):
		a.ended = reconnect.Lost(fmt.Errorf("the connection was lost (%w); a new invitation resumes the seat", err))
	default:
		a.ended = err
	}
	return a.ended
}

// Ended says why the connection has ended, with the result if the match is over. It is nil until then.
// It is also reconnect.ErrLost if the connection broke or the server is stopping.
func (a *Agent) Ended() error { return a.ended }

// Next waits for the next observation, which is valid until the one after.
func (a *Agent) Next(ctx context.Context) (*Observation, error) {
	for ctx.Err() == nil {
		if observation, err := a.Poll(cancelCheck); observation != nil || err != nil {
			return observation, err
		}
	}
	return nil, ctx.Err()
}

// Act answers the latest observation. Only the first answer to each is sent.
func (a *Agent) Act(action Action) error { return a.send(a.act(action)) }

// Say sends a line of chat. The server lets three through at once, and then one a second.
func (a *Agent) Say(scope wire.Scope, text string) error {
	message, err := a.say(scope, text)
	if err == nil && !a.observation.Joined && len(a.early) < maxEarly {
		a.early = append(a.early, bytes.Clone(message))
		return nil
	}
	return a.send(message, err)
}

// send leaves it to Poll to report a connection that has ended.
func (a *Agent) send(message []byte, err error) error {
	if message != nil {
		_ = a.client.Send(message)
	}
	return err
}

// Run answers each observation with the policy's action. It returns nil on ErrClosed, or when the
// context ends.
func (a *Agent) Run(ctx context.Context, policy func(*Observation) Action) error {
	for {
		observation, err := a.Next(ctx)
		if err == nil {
			err = a.Act(policy(observation))
		}
		if errors.Is(err, ErrClosed) || ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// Close disconnects. The server keeps the seat for a while, for a new invitation to resume.
func (a *Agent) Close() { a.client.Close() }
