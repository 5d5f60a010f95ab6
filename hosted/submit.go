package hosted

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted/runner"
	"github.com/arenad/arenad/internal/hint/spell"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// UploadPatience is how long a file may take to arrive.
const UploadPatience = 5 * time.Minute

const maxLabelRunes = 40

// Why an upload is not taken, whatever it holds.
const (
	ErrOff        store.Refusal = "this arena does not host bots"
	ErrNoPrograms store.Refusal = "this arena does not run programs, as its operator has not set hosted-programs: " +
		"it takes ONNX policies, WebAssembly modules and trees"
)

// Upload is what an author sends.
type Upload struct {
	Owner   store.Player
	From    share.Client
	Game    games.Game
	Options runner.Options
	Label   string
	File    io.Reader
}

// OptionNames are what Upload.Set takes.
var OptionNames = []string{"label", "pick", "frame-skip", "observation", "actions", "run"}

// Set reads an option, which is named alike in every way in.
func (u *Upload) Set(name, value string) error {
	switch name {
	case "label":
		u.Label = value
	case "pick":
		u.Options.Pick = value
	case "observation":
		u.Options.Observation = value
	case "actions":
		u.Options.Actions = value
	case "run":
		u.Options.Run = strings.TrimSpace(value)
	case "frame-skip":
		ticks, err := strconv.Atoi(value)
		if err != nil || ticks < 1 {
			return store.Refusal(fmt.Sprintf("frame-skip is a number of ticks from 1, not %.40q", value))
		}
		u.Options.FrameSkip = ticks
	default:
		return store.Refusal(fmt.Sprintf("there is no option %.40q%s", name, spell.Hint(name, OptionNames)))
	}
	return nil
}

// Submitted is what came of an upload.
type Submitted struct {
	store.Version
	Known   bool           // it is a version that was kept already
	Last    *store.Version // the one that it follows, or nil
	Remarks []string
}

// Submit checks an upload, tries it in a short match, and makes it the active version. A store.Refusal
// says what is wrong with it and a *share.Refusal that it must wait. Both leave the active version as it was.
func (s *Service) Submit(ctx context.Context, upload Upload) (Submitted, error) {
	submitted, err := s.submit(ctx, upload)
	if err != nil {
		s.metrics.submissions.WithLabelValues("refused").Inc()
		return submitted, err
	}
	s.metrics.submissions.WithLabelValues("taken").Inc()
	s.Refresh()
	return submitted, nil
}

func (s *Service) submit(ctx context.Context, upload Upload) (submitted Submitted, err error) {
	db := s.config.Store
	client := lobby.ClientOf(upload.From, upload.Owner)
	upload.Label = strings.TrimSpace(upload.Label)
	if err := s.admit(upload, client); err != nil {
		return submitted, err
	}
	place, err := s.limits.uploads.Take(client, 1)
	if err != nil {
		return submitted, err
	}
	defer place.Release()
	file, holds, err := s.limits.receive(client, upload.File)
	defer releaseAll(holds)
	if err != nil {
		return submitted, err
	}
	bot, err := runner.NewBot(upload.Game, file, upload.Options)
	if err != nil {
		return submitted, store.Refusal(err.Error())
	}
	if bot.Kind == runner.Program && !s.config.Programs {
		return submitted, ErrNoPrograms
	}
	kept, err := db.Versions(ctx, upload.Owner.ID, upload.Game.Info().Name)
	if err != nil {
		return submitted, err
	}
	var entry store.Entry
	if at := slices.IndexFunc(kept, func(v store.Version) bool { return s.isSame(v, upload.Game, bot) }); at >= 0 {
		entry, submitted.Known = kept[at].Entry, true
		err = s.activate(ctx, entry, upload.Label)
	} else {
		entry, submitted.Remarks, err = s.addVersion(ctx, upload, bot, file, kept)
	}
	if err != nil {
		return submitted, err
	}
	submitted.Last = store.LastVersion(slices.DeleteFunc(kept, func(v store.Version) bool { return v.Entry == entry }))
	submitted.Version, err = db.Version(ctx, entry)
	return submitted, err
}

func (s *Service) admit(upload Upload, client share.Client) error {
	label := upload.Label
	hidden := strings.ContainsFunc(label, func(r rune) bool { return !unicode.IsPrint(r) })
	switch {
	case !s.Takes():
		return ErrOff
	case upload.Owner.Banned:
		return store.ErrBanned
	case hidden || !utf8.ValidString(label) || utf8.RuneCountInString(label) > maxLabelRunes:
		return store.Refusal(fmt.Sprintf("a label is up to %d printable characters", maxLabelRunes))
	case label != "" && upload.Owner.Muted:
		return store.Refusal("the operator has muted you, so your versions cannot have labels")
	}
	return s.limits.trials.Take(client, 1)
}

// isSame reports whether a kept version is this bot. A tree from schema 1 has no digest to compare.
func (s *Service) isSame(v store.Version, game games.Game, bot *runner.Bot) bool {
	if v.Digest != "" {
		return v.Digest == bot.Key
	}
	stored := s.botOf(v)
	file, err := stored.Read()
	if err != nil {
		return false
	}
	again, err := runner.NewBot(game, file, stored.Options)
	return err == nil && again.Key == bot.Key
}

func (s *Service) addVersion(
	ctx context.Context, upload Upload, bot *runner.Bot, file []byte, kept []store.Version,
) (entry store.Entry, remarks []string, err error) {
	db := s.config.Store
	client := lobby.ClientOf(upload.From, upload.Owner)
	if err := s.limits.checkPlace(ctx, db, client, kept); err != nil {
		return entry, nil, err
	}
	growth := int64(len(file))
	if len(kept) >= store.KeptVersions {
		growth -= kept[len(kept)-1].Bytes
	}
	room, err := s.limits.reserve(ctx, db, client, growth)
	if _, full := errors.AsType[*share.Refusal](err); full {
		return entry, nil, fmt.Errorf("%w, or make room with `hosted delete GAME N`", err)
	} else if err != nil {
		return entry, nil, err
	}
	defer room.Release()
	report, err := s.try(ctx, upload.Game, bot)
	if err != nil {
		return entry, nil, err
	}
	options, _ := json.Marshal(bot.Options) // plain values always encode
	described := store.Upload{
		Digest: bot.Key, Kind: string(bot.Kind), Options: string(options), Title: report.Title, Pick: report.Pick,
	}
	if client.Address.IsValid() {
		described.Network = client.Address.String()
	}
	entry, err = db.AddVersion(ctx, store.Submission{
		Upload: described, PlayerID: upload.Owner.ID, Game: upload.Game.Info().Name, Label: upload.Label, File: file,
		MaxActive: s.config.Max,
	})
	return entry, report.Remarks, err
}

func (s *Service) try(ctx context.Context, game games.Game, bot *runner.Bot) (runner.Report, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.ctx, cancel)()
	select {
	case s.limits.trialTurns <- struct{}{}:
		defer func() { <-s.limits.trialTurns }()
	case <-ctx.Done():
		return runner.Report{}, ctx.Err()
	}
	report, err := s.pool.Try(ctx, game, bot)
	if refusal, ok := errors.AsType[runner.Refusal](err); ok {
		return report, store.Refusal(fmt.Sprintf("the %s was refused: %s", bot.Kind, refusal))
	}
	if errors.Is(err, runner.ErrWorkerEnded) {
		s.warn("a trial's worker ended", err)
		return report, store.Refusal(fmt.Sprintf("the %s was refused: %s", bot.Kind, workerFault))
	}
	return report, err
}

// botOf is a stored version as workers take it.
func (s *Service) botOf(v store.Version) *runner.Bot {
	bot := &runner.Bot{Key: v.Digest, Kind: runner.Kind(v.Kind)}
	if bot.Key == "" {
		bot.Key = fmt.Sprint(v.Entry)
	}
	_ = json.Unmarshal([]byte(v.Options), &bot.Options) // without them it fails to load, and its owner is told
	bot.Read = func() ([]byte, error) { return s.config.Store.VersionFile(s.ctx, v.Entry) }
	return bot
}

// Activate makes a kept version the active one, and ends its pause.
func (s *Service) Activate(ctx context.Context, entry store.Entry) error {
	if !s.Takes() {
		return ErrOff
	}
	defer s.Refresh()
	return OrNoVersion(s.activate(ctx, entry, ""), entry)
}

// activate counts the version against the address that sent it.
func (s *Service) activate(ctx context.Context, entry store.Entry, label string) error {
	db := s.config.Store
	kept, err := db.Versions(ctx, entry.PlayerID, entry.Game)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(kept, func(v store.Version) bool { return v.Entry == entry })
	if at < 0 {
		return store.ErrNotFound
	}
	if err := s.limits.checkPlace(ctx, db, clientOf(entry.PlayerID, kept[at].Network), kept); err != nil {
		return err
	}
	return db.Activate(ctx, entry, label, s.config.Max)
}

// Withdraw takes a player's bot off the ladder and out of the lounge. Its versions are kept.
func (s *Service) Withdraw(ctx context.Context, playerID int64, game string) error {
	defer s.Refresh()
	return s.config.Store.Withdraw(ctx, playerID, game)
}

// Delete forgets a version, apart from its results.
func (s *Service) Delete(ctx context.Context, entry store.Entry) error {
	defer s.Refresh()
	return OrNoVersion(s.config.Store.DeleteVersion(ctx, entry), entry)
}

// OrNoVersion words store.ErrNotFound for the owner of a version.
func OrNoVersion(err error, entry store.Entry) error {
	if errors.Is(err, store.ErrNotFound) {
		return store.Refusal(fmt.Sprintf("you have no version %d in %s: the last %d are kept",
			entry.Version, entry.Game, store.KeptVersions))
	}
	return err
}

// Refresh has this node read the playing versions now. Other nodes do so within seconds.
func (s *Service) Refresh() { s.scheduler.refresh() }
