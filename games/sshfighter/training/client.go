package training

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/games/sshfighter/wire"
	"github.com/arenad/arenad/internal/hint/spell"
)

// fighterClient rebuilds a fight from each state line.
type fighterClient struct {
	fighter
	characters, moves, styles []string
}

func newFighterClient() *fighterClient {
	c := &fighterClient{fighter: fighter{fight: rules.NewFight(rules.Config{})}, characters: rules.Names()}
	for move := range rules.MoveCount {
		c.moves = append(c.moves, move.String())
	}
	for style := range rules.StyleCount {
		c.styles = append(c.styles, style.String())
	}
	c.Choose(0)
	return c
}

// fighterLine is a matchStart or a state.
type fighterLine struct {
	T, Role, Phase     string
	RoundTime, HitStop int
	You, Opp           fighterState
	Projectiles        []struct {
		OwnedBy, Style string
		X, Y, VX       float64
		CanHit         bool
	}
}

type fighterState struct {
	Character, Attack                                string
	X, Y, VX, VY, Facing                             float64
	HP, Wins, AttackFrame, Stun                      int
	InvulnerabilityFrames, ArmorFrames, ThrownFrames int
	Blocking, Crouching                              bool
}

// Hear needs the matchStart and the states, and passes over other lines.
func (c *fighterClient) Hear(message []byte) error {
	var line fighterLine
	if err := json.Unmarshal(message, &line); err != nil {
		return fmt.Errorf("a line from the server: %w", err)
	}
	switch line.T {
	case "matchStart":
		side, err := spell.Choose("role", line.Role, wire.SideNames[:])
		c.side = side
		c.Choose(0)
		return err
	case "state":
		return c.readState(&line)
	}
	return nil
}

func (c *fighterClient) readState(line *fighterLine) error {
	f := c.fight
	phase, err := spell.Choose("phase", line.Phase, rules.PhaseNames[:])
	f.Phase = rules.Phase(phase)
	f.Clock = line.RoundTime
	f.HitStop = line.HitStop
	f.Projectiles = f.Projectiles[:0]
	for _, p := range line.Projectiles {
		style, unknown := spell.Choose("projectile", p.Style, c.styles)
		shot := rules.Projectile{Owner: c.side, Style: rules.Style(style), Spent: !p.CanHit, X: p.X, Y: p.Y, VX: p.VX}
		if p.OwnedBy != "you" {
			shot.Owner = 1 - c.side
		}
		f.Projectiles, err = append(f.Projectiles, shot), cmp.Or(err, unknown)
	}
	return cmp.Or(err, c.readFighter(c.side, &line.You), c.readFighter(1-c.side, &line.Opp))
}

func (c *fighterClient) readFighter(side int, s *fighterState) error {
	cursor, unknownFighter := spell.Choose("fighter", s.Character, c.characters)
	move, unknownMove := spell.Choose("attack", s.Attack, c.moves)
	c.fight.Cursors[side] = cursor
	c.fight.Fighters[side] = rules.Fighter{
		Character: &rules.Roster[cursor], X: s.X, Y: s.Y, VX: s.VX, VY: s.VY, Facing: s.Facing, HP: s.HP, Wins: s.Wins,
		Move: rules.MoveID(move), MoveFrame: s.AttackFrame, Stun: s.Stun, Thrown: s.ThrownFrames,
		Intangible: s.InvulnerabilityFrames, Armor: s.ArmorFrames, Blocking: s.Blocking, Crouching: s.Crouching,
	}
	return cmp.Or(unknownFighter, unknownMove)
}

// Reply is an input line, without its newline.
func (c *fighterClient) Reply(dst []byte) []byte {
	in := c.keys
	return fmt.Appendf(dst,
		`{"t":"input","moveX":%d,"down":%t,"jump":%t,"punch":%t,"kick":%t,"throw":%t,"motion":"%s"}`,
		in.MoveX, in.Has(rules.DownButton), in.Has(rules.JumpButton), in.Has(rules.PunchButton),
		in.Has(rules.KickButton), in.Has(rules.ThrowButton), in.Motion)
}
