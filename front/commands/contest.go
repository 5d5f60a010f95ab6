package commands

import (
	"github.com/arenad/arenad/contest"
	"github.com/arenad/arenad/front/standings"
	"github.com/arenad/arenad/store"
)

const contestUsage = `usage: contest COMMAND
  list                  the contests
  show NAME             the entries and standings
  enter NAME [--live]   enter your hosted bot; with --live, or without one, you play on a connection
  leave NAME            take your entry back, before the start`

// Contest is the command for entering and following contests.
func Contest(contests *contest.Service) Command {
	return Command{
		Names: []string{"contest", "contests"}, Usage: "enter NAME | show NAME | list | help",
		Help: "take part in a contest",
		Run:  func(call *Call) error { return runContest(call, contests) },
	}
}

func runContest(call *Call, contests *contest.Service) error {
	verb, args := splitVerb(call.Args)
	switch {
	case verb == "help" || verb == "--help":
		call.Printf("%s\n", contestUsage)
		return nil
	case verb == "list" && len(args) == 0:
		list, err := contests.List(call.Context)
		if err == nil {
			call.Printf("%s", standings.List(list))
		}
		return err
	case verb == "show" && len(args) == 1:
		v, err := contests.View(call.Context, args[0])
		if err == nil {
			call.Printf("%s", standings.Text(v))
		}
		return err
	case verb == "enter" && len(args) == 1:
		return enterContest(call, contests, args[0], false)
	case verb == "enter" && len(args) == 2 && args[1] == "--live":
		return enterContest(call, contests, args[0], true)
	case verb == "leave" && len(args) == 1:
		err := contests.Leave(call.Context, args[0], call.Player)
		if err == nil {
			call.Printf("You have left %s.\n", args[0])
		}
		return err
	}
	return store.Refusal(contestUsage)
}

func enterContest(call *Call, contests *contest.Service, name string, live bool) error {
	if err := contests.Enter(call.Context, name, call.Player, live); err != nil {
		return err
	}
	v, err := contests.View(call.Context, name)
	if err != nil {
		return err
	}
	call.Printf("%s has entered %s, which is %s.\n", call.Player.Handle, v.Name, standings.Progress(v))
	if mine := v.StandingOf(call.Player.ID); mine != nil && mine.Version > 0 {
		call.Printf("Your hosted bot plays, in the version that is active at the start. That is now v%d.\n",
			mine.Version)
		return nil
	}
	call.Printf("Be in the %s queue or the lounge at the start, and come back after each game.\n", v.Game)
	if !live {
		call.Printf("If you submit a hosted bot before then, it plays instead.\n")
	}
	return nil
}
