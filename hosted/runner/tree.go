package runner

import (
	"errors"
	"fmt"

	"github.com/arenad/arenad/games"
)

type tree struct {
	program games.Program
	remarks []string
}

func compileTree(game games.Game, file []byte, args []string) (compiled, error) {
	programmable, ok := game.(games.Programmable)
	if !ok {
		return nil, errors.New(game.Info().Name + " has no trees")
	}
	if len(file) > games.MaxBundleBytes {
		return nil, fmt.Errorf("the file is not a policy or a module, and a tree is %d MB at most",
			games.MaxBundleBytes>>20)
	}
	program, remarks, err := programmable.Compile(file, args)
	return &tree{program, remarks}, err
}

func (t *tree) describe() (string, []string) {
	remarks := make([]string, len(t.remarks))
	for i, remark := range t.remarks {
		remarks[i] = printable(remark)
	}
	return printable(t.program.String()), remarks
}

func (t *tree) sit(s *seat) (mind, error) {
	owner := ownerOf(s.entrant.Entrant)
	bot, err := s.match.state.NewBot(s.number, games.BotSpec{
		Rated: true, Program: t.program, Owner: owner, Log: &s.log,
	})
	return &treeMind{seat: s, bot: bot}, err
}

type treeMind struct {
	seat  *seat
	bot   games.Bot
	input []byte
}

func (m *treeMind) think() error {
	m.input = m.bot.Act(m.input[:0])
	m.seat.give(m.input)
	return nil
}

func (*treeMind) close() {}
