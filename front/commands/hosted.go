package commands

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted"
	"github.com/arenad/arenad/store"
)

const hostedUsage = `usage: hosted COMMAND
  submit GAME [OPTIONS] < FILE   try a policy, module, tree or program, make it active, and watch it being rated
    --label TEXT  --pick NAME  --no-wait
    --frame-skip N  --observation NAME  --actions NAME   for a policy
    --run COMMAND                                        for a zipped program
    --skill LEVEL  PATH                                  for a tree
  list [GAME [N]]     your versions, or one with its record against each opponent
  watch GAME          the active version's rating, until it has settled
  activate GAME N     make a version the active one, or end its pause
  fetch GAME N        write a version's file to standard output
  withdraw GAME       take your bot off the ladder; its versions are kept
  delete GAME N       forget a version's file, logs and replays
  log MATCH           what your bot wrote to standard error`

// hostedBots manages a player's hosted bots.
type hostedBots struct {
	service *hosted.Service
	store   *store.Store
	noun    string // what messages call a bot
}

// Hosted is the command for hosted bots of every game.
func Hosted(service *hosted.Service, db *store.Store) Command {
	h := hostedBots{service, db, "hosted bot"}
	return Command{
		Names: []string{"hosted"}, Usage: "submit GAME < FILE | list | help",
		Help: "have the arena run and rate your bot",
		Run: func(call *Call) error {
			verb, args := splitVerb(call.Args)
			return h.run(call, verb, args)
		},
	}
}

// HostedAs is Hosted for one game, under what that game calls a bot. Its submit does not wait for the rating.
func HostedAs(noun string, game games.Game, service *hosted.Service, db *store.Store) Command {
	h := hostedBots{service, db, noun}
	const usage = "submit [ARGS] < bundle.zip | list | withdraw"
	return Command{
		Names: []string{noun, noun + "s"}, Usage: usage, Help: "the same as hosted, for " + game.Info().Title,
		Run: func(call *Call) error {
			verb, args := splitVerb(call.Args)
			switch verb {
			case "submit", "replace":
				return h.run(call, "submit", append([]string{game.Info().Name, "--no-wait"}, args...))
			case "list", "withdraw":
				return h.run(call, verb, append([]string{game.Info().Name}, args...))
			}
			return Refusef("usage: %s %s", noun, usage)
		},
	}
}

func splitVerb(words []string) (verb string, args []string) {
	if len(words) == 0 {
		return "list", nil
	}
	return strings.ToLower(words[0]), words[1:]
}

func (h hostedBots) run(call *Call, verb string, args []string) error {
	switch {
	case verb == "help" || verb == "--help":
		call.Printf("%s\n", hostedUsage)
		return nil
	case verb == "list" && len(args) == 0:
		return h.list(call, h.service.Games())
	case verb == "log" && len(args) == 1:
		return h.log(call, args[0])
	case len(args) == 0 || strings.HasPrefix(args[0], "-") || verb == "log":
		return store.Refusal(hostedUsage)
	}
	game, err := h.service.Games().Find(args[0])
	if err != nil {
		return store.Refusal(err.Error())
	}
	switch {
	case verb == "submit":
		return h.submit(call, game, args[1:])
	case verb == "list" && len(args) == 1:
		return h.list(call, games.Catalog{game})
	case verb == "watch" && len(args) == 1:
		return h.watchActive(call, game.Info())
	case verb == "withdraw" && len(args) == 1:
		return h.withdraw(call, game.Info())
	}
	act := map[string]func(*Call, store.Entry) error{
		"list": h.describe, "activate": h.activate, "fetch": h.fetch, "delete": h.delete,
	}[verb]
	if act == nil || len(args) != 2 {
		return store.Refusal(hostedUsage)
	}
	number, err := strconv.ParseUint(strings.TrimPrefix(strings.ToLower(args[1]), "v"), 10, 31)
	if err != nil {
		return Refusef("%.40q is not a version's number: `hosted list` shows them", args[1])
	}
	entry := store.Entry{PlayerID: call.Player.ID, Game: game.Info().Name, Version: int(number)}
	return hosted.OrNoVersion(act(call, entry), entry)
}

func (h hostedBots) list(call *Call, catalog games.Catalog) error {
	var rows, problems strings.Builder
	for _, game := range catalog {
		versions, err := h.store.Versions(call.Context, call.Player.ID, game.Info().Name)
		if err != nil {
			return err
		}
		for _, v := range versions {
			state := string(h.service.StateOf(v))
			if v.Active {
				state = "active, " + state
			}
			fmt.Fprintf(&rows, "%s\t%d\t%s\t%v\t%d\t%d-%d\t%s\t%s\t%s\n", v.Game, v.Version, state, v.Rating, v.Matches,
				v.Wins, v.Losses, date(v.SubmittedAt), v.Label, v.Title)
			if v.Active && v.Problem != "" {
				problems.WriteString("\n" + pauseNotice(v) + "\n")
			}
		}
	}
	if rows.Len() == 0 {
		call.Printf("You have no %s stored. `hosted help` says how to submit one.\n", h.noun)
		return nil
	}
	const heading = "GAME\tVERSION\tSTATE\tRATING\tMATCHES\tWON-LOST\tSUBMITTED\tLABEL\tFILE\n"
	call.Printf("%s%s", aligned(heading+rows.String()), &problems)
	return nil
}

func aligned(rows string) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, rows)
	_ = table.Flush() // a Builder cannot fail
	return text.String()
}

func pauseNotice(v store.Version) string {
	return fmt.Sprintf(
		"Version %d in %s is paused, because it keeps failing. Submit a mended one, or try it again with "+
			"`hosted activate %[2]s %[1]d`.\nIts last fault: %[3]s", v.Version, v.Game, v.Problem)
}

func (h hostedBots) describe(call *Call, entry store.Entry) error {
	const opponents, matches = 30, 15
	v, err := h.store.Version(call.Context, entry)
	if err != nil {
		return err
	}
	season, err := h.store.Season(call.Context, "")
	if err != nil {
		return err
	}
	rivalries, err := h.store.Rivalries(call.Context, season, entry, opponents)
	if err != nil {
		return err
	}
	latest, err := h.store.ReportedMatches(call.Context, entry, matches)
	if err != nil {
		return err
	}
	call.Printf("Version %d, %s, %d bytes\nRating %v\n", v.Version, v.Title, v.Bytes, v.Rating)
	var rows strings.Builder
	rows.WriteString("\nOPPONENT\tMATCHES\tWON\tLOST\n")
	for _, r := range rivalries {
		fmt.Fprintf(&rows, "%s\t%d\t%d\t%d\n", store.VersionName(r.Name, r.Version), r.Matches, r.Wins, r.Losses)
	}
	rows.WriteString("\nMATCH\tOUTCOME\tEND\n")
	for _, m := range latest {
		fmt.Fprintf(&rows, "%s\t%s\t%s\n", m.ID, m.SeatOf(entry).Outcome, m.End)
	}
	call.Printf("%s", aligned(rows.String()))
	return nil
}

func (h hostedBots) activate(call *Call, entry store.Entry) error {
	err := h.service.Activate(call.Context, entry)
	if err == nil {
		call.Printf("Version %d is now your active bot in %s.\n", entry.Version, entry.Game)
	}
	return err
}

func (h hostedBots) fetch(call *Call, entry store.Entry) error {
	if call.Terminal != nil {
		return Refusef("a terminal would garble the file: ssh -T HOST hosted fetch %s %d > FILE",
			entry.Game, entry.Version)
	}
	file, err := h.store.VersionFile(call.Context, entry)
	if err == nil {
		_, _ = call.Write(file) // the client may have gone
	}
	return err
}

func (h hostedBots) delete(call *Call, entry store.Entry) error {
	err := h.service.Delete(call.Context, entry)
	if err == nil {
		call.Printf("Version %d is deleted. Its results stay.\n", entry.Version)
	}
	return err
}

func (h hostedBots) withdraw(call *Call, game *games.Info) error {
	err := h.service.Withdraw(call.Context, call.Player.ID, game.Name)
	if errors.Is(err, store.ErrNotFound) {
		return Refusef("you have no %s active in %s", h.noun, game.Name)
	}
	if err == nil {
		call.Printf("Withdrawn. A match that it is playing now will still finish, and its versions are kept.\n")
	}
	return err
}

func (h hostedBots) log(call *Call, matchID string) error {
	report, err := h.service.Report(call.Context, matchID, call.Player.ID)
	if errors.Is(err, store.ErrNotFound) {
		return Refusef("you have no log of match %.40q: a version keeps those of its latest matches, "+
			"which `hosted list GAME N` shows", matchID)
	} else if err != nil {
		return err
	}
	var text strings.Builder
	for _, line := range report.Log {
		fmt.Fprintf(&text, "tick %d seat %d: %s\n", line.Tick, line.Seat, line.Text)
	}
	if len(report.Log) == 0 {
		fmt.Fprintf(&text, "Version %d wrote nothing to standard error.\n", report.Version)
	}
	if report.Fault != "" {
		fmt.Fprintf(&text, "It lost by a fault: %s\n", report.Fault)
	}
	call.Printf("%s", &text)
	return nil
}
