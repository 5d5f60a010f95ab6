package duel

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/disconnect"
	"github.com/arenad/arenad/internal/scratch"
	"github.com/arenad/arenad/lobby"
)

// client is a connection, on any wire, that has asked for a match.
type client interface {
	Start(lobby.MatchStart) error
	End(lobby.MatchEnd)
	Gone() <-chan struct{}
	Reason() disconnect.Reason // once it is gone
}

// arrival is a request for a match.
type arrival struct {
	client client
	pick   int
}

// invitation is how a process finds the wire.
type invitation struct {
	words map[string]string // by placeholder
	env   []string
}

var (
	placeholder  = regexp.MustCompile(`\{(tcp|key|url|token|map)\}`)
	placeholders = map[games.Wire][]string{
		games.Lines:     {"{tcp}", "{key}"},
		games.WebSocket: {"{url}", "{tcp}", "{key}", "{token}"},
		games.Datagrams: {"{token}", "{map}"},
	}
)

func (i invitation) fill(command string) string {
	return placeholder.ReplaceAllStringFunc(command, func(word string) string { return i.words[word] })
}

// checkPlaceholders refuses a command that could never find its game.
func checkPlaceholders(command string, game *games.Info) error {
	offered := placeholders[game.Wire]
	for _, word := range placeholder.FindAllString(command, -1) {
		if !slices.Contains(offered, word) {
			return fmt.Errorf("%q: %s has no %s; its placeholders are %s", command, game.Name, word, strings.Join(offered, " "))
		}
	}
	if game.Wire == games.Datagrams && !strings.Contains(command, "{token}") {
		return fmt.Errorf("%q needs {token} where the program takes its token file", command)
	}
	return nil
}

// reception is a duel's end of the wire. It knows each connection's process by its key.
type reception struct {
	game    games.Game
	dir     *scratch.Dir // for the files that programs are given
	invite  func(key string) (invitation, error)
	closers []func()

	mu        sync.Mutex
	processes map[string]*process
}

func openReception(game games.Game, played *games.Map, config WireConfig) (*reception, error) {
	dir, err := scratch.New("")
	if err != nil {
		return nil, err
	}
	r := &reception{game: game, dir: dir, processes: map[string]*process{}}
	if err := r.listen(played, config); err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

func (r *reception) close() {
	for _, release := range r.closers {
		release()
	}
	r.dir.Remove()
}

func (r *reception) admit(p *process) (invitation, error) {
	r.mu.Lock()
	r.processes[p.key] = p
	r.mu.Unlock()
	return r.invite(p.key)
}

func (r *reception) dismiss(p *process) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.processes, p.key)
	_ = os.Remove(r.tokenFile(p.key)) // only one wire has such a file
}

func (r *reception) find(key string) *process {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.processes[key]
}

// arrive passes a request on to its process's pool. A process plays one seat, so while it has a
// request pending, another is left waiting.
func (r *reception) arrive(key string, asked arrival) {
	if p := r.find(key); p != nil {
		select {
		case p.arrivals <- asked:
		default:
		}
	}
}
