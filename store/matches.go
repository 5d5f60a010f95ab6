package store

import (
	"context"
	"crypto/rand"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/system/buildinfo"
	"github.com/arenad/arenad/rating"
)

// Kind is what sort of player holds a seat.
type Kind string

// The kinds of player.
const (
	Human Kind = "human"
	Bot   Kind = "bot"
	Guest Kind = "guest"
	House Kind = "house"
)

// IsBot is true of house bots too.
func (k Kind) IsBot() bool { return k == Bot || k == House }

// Outcome is how a match went for one seat.
type Outcome string

// The outcomes. A void match counts for nothing.
const (
	Win  Outcome = "win"
	Loss Outcome = "loss"
	Draw Outcome = "draw"
	Void Outcome = "void"
)

// The modes of a match.
const (
	Versus = "versus" // between opponents, by queue or by challenge
	Hosted = "hosted" // among hosted and house bots alone
	// ContestMode is Hosted for a contest's game, which keeps its replay.
	ContestMode = "contest"
)

// modes are those that a list may ask for. The original server also stores practice.
var modes = []string{Versus, Hosted, ContestMode, "practice"}

// notHosted is written out, so that the index with this condition is used.
const notHosted = `mode <> '` + Hosted + `'`

// NewMatchID makes an id that no node has used.
func NewMatchID() string {
	return "m" + strconv.FormatInt(time.Now().UnixMilli(), 36) + strings.ToLower(rand.Text()[:8])
}

// Match is a finished match.
type Match struct {
	ID        string
	Game      string
	Mode      string
	Season    int64  // Settle fills it in; 0 if the match counts in none
	Arena     string // the stage or map
	Seed      int64
	Region    string
	Engine    string
	Build     buildinfo.Build
	Winner    int // a side, or games.Draw
	End       string
	Void      bool
	Unrated   string // why nobody is rated; a seat may also have a reason of its own
	Ticks     int
	StartedAt int64
	EndedAt   int64
	Seats     []Seat

	seq int64
}

// OutcomeOf is how the match went for a seat.
func (m *Match) OutcomeOf(seat Seat) Outcome {
	switch {
	case m.Void, seat.Unrated == games.SeatNotTaken:
		return Void
	case seat.Left: // whatever the substitute went on to do
		return Loss
	case m.End == games.Abandoned: // a house bot that was left alone has drawn with nobody
		return Void
	case m.Winner == games.Draw:
		return Draw
	case m.Winner == seat.Side:
		return Win
	}
	return Loss
}

// Seat is one player's part in a match.
type Seat struct {
	PlayerID    int64 // 0 for guests and house bots
	Version     int   // of the player's hosted bot; 0 for its own play
	Fingerprint string
	Name        string
	Kind        Kind
	Side        int
	Role        string
	Score       int
	Outcome     Outcome
	Left        bool // before the match was decided
	Stats       Stats
	Health      *games.Health // nil but for a bot that played on a connection

	// Settle fills these in, but for a house bot's EloBefore and a reason that the game gave.
	Unrated   string
	EloBefore int
	EloAfter  int
	EloDelta  int
	// What else was known of the rating afterwards: see Rating.
	Variance       float64
	Proven, Needed int
	Label          string // what the player calls the version that played
	// An entry's first seat has its Change, and its other seats are Further.
	Change  rating.Change
	Further bool
}

// Rating is the seat's after the match. One stored before ratings had intervals has none.
func (s *Seat) Rating() rating.Rating {
	belief := rating.Belief{Mean: float64(s.EloAfter), Variance: s.Variance}
	return rating.Rating{Belief: belief, Proven: s.Proven, Needed: s.Needed}
}

func (s *Seat) sameEntry(other *Seat) bool {
	return s.PlayerID != 0 && s.PlayerID == other.PlayerID && s.Version == other.Version
}

// houseLevel is a house bot's name without its number at the table, and empty for anybody else.
func (s *Seat) houseLevel() string {
	if s.Kind != House {
		return ""
	}
	return strings.TrimRight(s.Name, "-0123456789")
}

func (m *Match) entry(seat *Seat) Entry {
	return Entry{PlayerID: seat.PlayerID, Game: m.Game, Version: seat.Version}
}

// SeatOf is an entry's first seat, or the zero one.
func (m *Match) SeatOf(entry Entry) Seat {
	at := slices.IndexFunc(m.Seats, func(seat Seat) bool { return m.entry(&seat) == entry })
	if at < 0 {
		return Seat{}
	}
	return m.Seats[at]
}

// VersionName is such as "ann v3", or the name alone for version 0.
func VersionName(name string, version int) string {
	if version == 0 {
		return name
	}
	return fmt.Sprintf("%s v%d", name, version)
}

// rivals lists the entries and house levels on the other side from a seat, each once.
func (m *Match) rivals(seat *Seat) (rivals []*Seat) {
	for i := range m.Seats {
		rival := &m.Seats[i]
		listed := slices.ContainsFunc(rivals, func(other *Seat) bool {
			return rival.Kind == House && other.houseLevel() == rival.houseLevel()
		})
		if rival.Side != seat.Side && rival.Kind != Guest && !rival.Further && !listed {
			rivals = append(rivals, rival)
		}
	}
	return rivals
}

// counts reports whether the match belongs in its entries' standings.
func (m *Match) counts() bool { return !m.Void && m.Season != 0 }

// Rated reports whether the match counted towards this seat's rating.
func (s *Seat) Rated() bool { return s.PlayerID != 0 && s.Unrated == "" }

// Stats are a seat's counters.
type Stats map[string]int

// asJSON is a column that holds what its field points to as JSON text.
type asJSON struct{ field any }

func (c asJSON) Value() (driver.Value, error) {
	text, err := json.Marshal(c.field)
	return string(text), err
}

func (c asJSON) Scan(column any) error {
	text, ok := column.(string)
	if !ok {
		return fmt.Errorf("JSON is stored as %T, not text", column)
	}
	return json.Unmarshal([]byte(text), c.field)
}

const (
	matchColumns = `id, game, mode, season, arena, seed, region, engine, engine_commit, engine_dirty,
		winner, end_reason, void, unrated, ticks, started_at, ended_at`
	seatColumns = `fingerprint, name, kind, side, role, score, outcome, departed, stats, health,
		unrated, elo_before, elo_after, elo_delta,
		version, label, further, mean_change, variance_change, proves, variance, proven, needed`
)

// columns serves both reading and writing, in the order of matchColumns.
func (m *Match) columns() []any {
	return []any{
		&m.ID, &m.Game, &m.Mode, &m.Season, &m.Arena, &m.Seed, &m.Region, &m.Engine, &m.Build.Commit, &m.Build.Dirty,
		&m.Winner, &m.End, &m.Void, &m.Unrated, &m.Ticks, &m.StartedAt, &m.EndedAt,
	}
}

// columns serves both reading and writing, in the order of seatColumns.
func (s *Seat) columns() []any {
	return []any{&s.Fingerprint, &s.Name, &s.Kind, &s.Side, &s.Role, &s.Score, &s.Outcome, &s.Left,
		asJSON{&s.Stats}, asJSON{&s.Health}, &s.Unrated, &s.EloBefore, &s.EloAfter, &s.EloDelta,
		&s.Version, &s.Label, &s.Further, &s.Change.Mean, &s.Change.Variance, &s.Change.Proves,
		&s.Variance, &s.Proven, &s.Needed}
}

// findMatches loads, newest first, the matches whose seq the query chosen selects.
func findMatches(ctx context.Context, db querier, chosen string, args ...any) ([]Match, error) {
	matches, err := all(ctx, db, func(m *Match) []any { return append(m.columns(), &m.seq) },
		`SELECT `+matchColumns+`, seq FROM matches WHERE seq IN (`+chosen+`) ORDER BY seq DESC`, args...)
	if err != nil || len(matches) == 0 {
		return matches, err
	}
	bySeq := make(map[int64]*Match, len(matches))
	seqs := make([]any, len(matches))
	for i := range matches {
		bySeq[matches[i].seq], seqs[i] = &matches[i], matches[i].seq
	}
	type row struct {
		Seat
		seq int64
	}
	rows, err := all(ctx, db, func(r *row) []any { return append(r.columns(), &r.PlayerID, &r.seq) },
		`SELECT `+seatColumns+`, COALESCE(player_id, 0), match_seq FROM seats
		WHERE match_seq IN (`+placeholders(len(seqs))+`) ORDER BY match_seq, seat`, seqs...)
	for _, r := range rows {
		bySeq[r.seq].Seats = append(bySeq[r.seq].Seats, r.Seat)
	}
	return matches, err
}

func findMatch(ctx context.Context, db querier, id string) (Match, error) {
	matches, err := findMatches(ctx, db, `SELECT seq FROM matches WHERE id = $1`, id)
	if err != nil {
		return Match{}, err
	}
	if len(matches) == 0 {
		return Match{}, ErrNotFound
	}
	return matches[0], nil
}

// Match finds a match by id.
func (s *Store) Match(ctx context.Context, id string) (Match, error) {
	return findMatch(ctx, s.reader, id)
}

// Replay returns a match's replay file, with its map.
func (s *Store) Replay(ctx context.Context, id string) ([]byte, error) {
	parts, err := one(ctx, s.reader, func(p *[2][]byte) []any { return []any{&p[0], &p[1]} },
		`SELECT replays.data, maps.data FROM matches JOIN replays ON match_seq = seq
		LEFT JOIN maps ON hash = map_hash WHERE id = $1`, id)
	return append(parts[0], parts[1]...), err
}
