package botstrikes

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"sync/atomic"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/internal/failure/disconnect"
	"github.com/arenad/arenad/sdk/reconnect"
	"github.com/arenad/arenad/transport/invite"
	"github.com/arenad/arenad/transport/netcode"
)

// What can be wrong with an invitation.
var (
	ErrInvalid   = errors.New("this is not an invitation")
	ErrVersion   = errors.New("the invitation is for another version")
	ErrMap       = errors.New("the invitation is for another map")
	ErrExpired   = errors.New("the invitation has expired")
	ErrSpent     = errors.New("the invitation is spent")
	ErrRestarted = errors.New("the invitation is from before the server was restarted")
)

const (
	// diagnoseAfter is how long a server may be silent before the agent looks for the reason.
	diagnoseAfter = 500 * time.Millisecond
	askWhyTimeout = 2 * time.Second
	fetchTimeout  = 10 * time.Second
)

// invitation is a connect token with its note, which is empty if the server is not arenad.
type invitation struct {
	token *netcode.Token
	invite.Note
}

func readInvitation(data []byte) (*invitation, error) {
	if decoded, err := base64.StdEncoding.AppendDecode(nil, bytes.TrimSpace(data)); err == nil {
		data = decoded
	}
	token, err := netcode.ParseToken(data)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	if err := checkProtocol("the invitation", token.ProtocolID); err != nil {
		return nil, err
	}
	i := &invitation{token: token}
	_ = json.Unmarshal(token.Note, &i.Note) // another server may leave anything in the padding
	return i, nil
}

func checkProtocol(whose string, id uint64) error {
	switch {
	case id == wire.ProtocolID:
		return nil
	case id>>32 != wire.ProtocolID>>32:
		return fmt.Errorf("%w: %s has protocol id %#x, which is not BotStrikes", ErrVersion, whose, id)
	}
	return fmt.Errorf("%w: %s has protocol %d and this SDK has %d; update the older one",
		ErrVersion, whose, uint32(id), wire.Version)
}

// chooseMap checks the bot's map against the server's, or finds the server's if the bot has none.
func (i *invitation) chooseMap(ctx context.Context, own string) (*maps.Map, error) {
	if own == "" {
		return i.serverMap(ctx)
	}
	file, err := maps.Read(own)
	if err != nil {
		return nil, err
	}
	world, err := maps.Open(file)
	if err != nil || i.MapHash == "" || i.MapHash == file.Hash {
		return world, err
	}
	// Other line endings or comments do not make another map.
	if theirs, err := i.serverMap(ctx); err == nil && reflect.DeepEqual(theirs.Level, world.Level) {
		return world, nil
	}
	return nil, fmt.Errorf("%w: the server plays %q (SHA-256 %.12s), and %s is %.12s; give no map to use the server's",
		ErrMap, i.Map, i.MapHash, own, file.Hash)
}

func (i *invitation) serverMap(ctx context.Context) (*maps.Map, error) {
	if i.MapHash == "" {
		return nil, nil
	}
	if file, err := maps.BuiltIn(i.Map); err == nil && file.Hash == i.MapHash {
		return maps.Open(file)
	}
	if i.URL == "" {
		return nil, fmt.Errorf("the server does not offer its map %q: give the agent a copy of the file", i.Map)
	}
	data, err := fetch(ctx, i.MapURL())
	if err != nil {
		return nil, errors.Join(i.diagnose(ctx), fmt.Errorf("fetching the map %q: %w", i.Map, err))
	}
	file := games.NewMap(i.Map, data)
	if file.Hash != i.MapHash {
		return nil, fmt.Errorf("%w: %s has changed since it was issued; get a new one", ErrMap, i.MapURL())
	}
	return maps.Open(file)
}

// dial tries the token even if it seems to have expired, since this machine's clock may be wrong.
func (i *invitation) dial(ctx context.Context) (*netcode.Client, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var accepted atomic.Bool
	timer := time.AfterFunc(diagnoseAfter, func() {
		// On a slow link, it may be this very handshake that has spent the token.
		if err := i.diagnose(ctx); err != nil && !accepted.Load() {
			cancel(err)
		}
	})
	defer timer.Stop()
	client, err := netcode.Dialer{Challenged: func() { accepted.Store(true) }}.Dial(ctx, i.token)
	switch {
	case errors.Is(err, netcode.ErrExpired):
		err = i.expired()
	case errors.Is(err, netcode.ErrNoAnswer):
		err = fmt.Errorf("%w: UDP may be blocked on the way, or the invitation is spent or from before a restart", err)
	}
	return client, err
}

func (i *invitation) expired() error {
	return fmt.Errorf("%w: it was good until %s; get a new one",
		ErrExpired, i.token.Expires.Format(time.DateTime+" MST"))
}

// diagnose finds what is wrong with the invitation, or returns nil if it cannot tell.
func (i *invitation) diagnose(ctx context.Context) error {
	if time.Now().After(i.token.Expires) {
		return i.expired()
	}
	status, err := i.status(ctx)
	if err != nil || status.Boot == "" {
		return nil
	}
	switch err := checkProtocol("the server", status.Protocol); {
	case err != nil:
		return err
	case status.Boot != i.Boot:
		return fmt.Errorf("%w; get a new one", ErrRestarted)
	case status.Spent:
		return fmt.Errorf("%w: each connects once, so get a new one (arenad host keeps a spare beside it)", ErrSpent)
	}
	return nil
}

// askWhy finds out why the server has ended the invitation's connection.
func (i *invitation) askWhy(matchOver bool) error {
	ctx, cancel := context.WithTimeout(context.Background(), askWhyTimeout)
	defer cancel()
	status, err := i.status(ctx)
	if err != nil || status.Ended == nil {
		err = fmt.Errorf("%w and could not be asked why: the match is over, or the server has stopped", ErrClosed)
		if matchOver {
			return err
		}
		return reconnect.Lost(err)
	}
	closed := fmt.Errorf("%w: %s", ErrClosed, status.Ended.Message)
	switch reason := status.Ended.Reason; {
	case reason == disconnect.Replaced:
		return ErrReplaced
	case reason == disconnect.Shutdown, reconnect.Voided(status.Ended.Message):
		return reconnect.Lost(closed)
	case reason == disconnect.Clean:
		return closed
	}
	return fmt.Errorf("%w: %s", ErrDismissed, status.Ended.Message)
}

func (i *invitation) status(ctx context.Context) (status invite.Status, err error) {
	data, err := fetch(ctx, i.StatusURL(i.token.ID()))
	if err == nil {
		err = json.Unmarshal(data, &status)
	}
	return status, err
}

func fetch(ctx context.Context, url string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", url, response.Status)
	}
	return io.ReadAll(io.LimitReader(response.Body, level.MaxBytes+1))
}
