package sshfighter

import (
	"slices"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/sshfighter/picture"
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/games/sshfighter/schema"
	"github.com/arenad/arenad/games/sshfighter/wire"
)

// This file has the parts of the REST replies that only the game can give. Each function takes a
// match made by this game, not a wrapper around one.

// Schema is the body of /api/bot/schema. generatedFor describes the server's build.
func Schema(generatedFor any) any { return schema.Build(generatedFor) }

// RESTScene is what stays the same throughout a match. Embed it in a reply.
type RESTScene struct {
	Stage      string               `json:"stage"`
	AChar      string               `json:"aChar"`
	BChar      string               `json:"bChar"`
	AName      string               `json:"aName"`
	BName      string               `json:"bName"`
	WorldW     int                  `json:"worldW"`
	WorldH     int                  `json:"worldH"`
	GroundY    int                  `json:"groundY"`
	FighterH   int                  `json:"fighterH"`
	StageLeft  int                  `json:"stageLeft"`
	StageRight int                  `json:"stageRight"`
	Sprites    map[string]restSheet `json:"sprites"`
}

// restSheet would list a fighter's image files. Ours are drawn on demand, so it lists none.
type restSheet struct {
	IdleH   int      `json:"idleH"`
	Version int      `json:"ver"`
	Frames  struct{} `json:"frames"`
}

// SceneOf describes a match's setting.
func SceneOf(of games.Match) RESTScene {
	m := of.(*match)
	sheet := restSheet{IdleH: rules.FighterHeight}
	return RESTScene{
		Stage: rules.Stages[m.stage],
		AChar: m.fight.Fighters[0].Character.Name, BChar: m.fight.Fighters[1].Character.Name,
		AName: m.names[0], BName: m.names[1],
		WorldW: rules.WorldWidth, WorldH: rules.WorldHeight, GroundY: rules.FloorY,
		FighterH: rules.FighterHeight, StageLeft: rules.LeftWall, StageRight: rules.RightWall,
		Sprites: map[string]restSheet{"a": sheet, "b": sheet},
	}
}

// RESTPicture is one tick of a match.
type RESTPicture struct {
	A           [4]float64 `json:"a"` // x, y, facing, hp
	B           [4]float64 `json:"b"`
	ASprite     string     `json:"asp"`
	AMove       string     `json:"aa"`
	AStriking   bool       `json:"aAct"`
	BSprite     string     `json:"bsp"`
	BMove       string     `json:"ba"`
	BStriking   bool       `json:"bAct"`
	Projectiles [][4]any   `json:"pr"` // x, y, owner, style
	Phase       string     `json:"ph"`
	Round       int        `json:"rd"`
	Banner      string     `json:"msg"`
}

// PictureOf describes a match's current tick.
func PictureOf(of games.Match) RESTPicture {
	f := of.(*match).fight
	a, b := &f.Fighters[0], &f.Fighters[1]
	p := RESTPicture{
		A: place(a), ASprite: spriteName(a), AMove: a.Move.String(), AStriking: a.Striking(),
		B: place(b), BSprite: spriteName(b), BMove: b.Move.String(), BStriking: b.Striking(),
		Projectiles: make([][4]any, len(f.Projectiles)),
		Phase:       f.Phase.String(), Round: f.Round, Banner: picture.Banner(f),
	}
	for i, shot := range f.Projectiles {
		p.Projectiles[i] = [4]any{tenths(shot.X), tenths(shot.Y), shot.Owner, shot.Style.String()}
	}
	return p
}

func place(f *rules.Fighter) [4]float64 {
	return [4]float64{tenths(f.X), tenths(f.Y), f.Facing, float64(f.HP)}
}

func tenths(v float64) float64 { return float64(rules.Round(float64(v*10))) / 10 }

func spriteName(f *rules.Fighter) string {
	if f.Pose == rules.Idle || f.Pose == rules.Walk {
		return f.Pose.String() + "_1"
	}
	return f.Pose.String()
}

const keyframeTicks = 300

// RESTReplay collects the game's part of a /replay body while a match is played again. The zero
// value is ready.
type RESTReplay struct {
	Keyframes  []Keyframe `json:"keyframes"`
	FrameCount int        `json:"frame_count"`
	// Frames has four bytes a tick: a's flags, a's index into Motions, then b's. JSON makes it base64.
	Frames []byte `json:"frames_b64"`

	motions []rules.Motion // besides the empty one; there are fewer than 100 in all
}

// Keyframe is a rough state, for seeking.
type Keyframe struct {
	Frame int             `json:"f"`
	Round int             `json:"round"`
	Phase string          `json:"phase"`
	A     KeyframeFighter `json:"a"`
	B     KeyframeFighter `json:"b"`
}

// KeyframeFighter is one side of a Keyframe.
type KeyframeFighter struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	HP     int `json:"hp"`
	Wins   int `json:"wins"`
	Facing int `json:"facing"`
}

// Add records the tick that the match has just run. Call it after each Step.
func (r *RESTReplay) Add(of games.Match) {
	m := of.(*match)
	f := m.fight
	if f.Frame <= r.FrameCount {
		return // a forfeit ended the match before this tick
	}
	if r.FrameCount%keyframeTicks == 0 {
		side := func(f *rules.Fighter) KeyframeFighter {
			return KeyframeFighter{rules.Round(f.X), rules.Round(f.Y), f.HP, f.Wins, int(f.Facing)}
		}
		r.Keyframes = append(r.Keyframes, Keyframe{
			r.FrameCount, f.Round, f.Phase.String(), side(&f.Fighters[0]), side(&f.Fighters[1]),
		})
	}
	for _, in := range m.used {
		r.Frames = append(r.Frames, wire.Flags(in), r.motionIndex(in.Motion))
	}
	r.FrameCount++
}

func (r *RESTReplay) motionIndex(motion rules.Motion) byte {
	if motion != rules.KeepMotion && !slices.Contains(r.motions, motion) {
		r.motions = append(r.motions, motion)
	}
	return byte(slices.Index(r.motions, motion) + 1)
}

// Motions is the header's table of motion strings, which begins with the empty one.
func (r *RESTReplay) Motions() []string {
	texts := []string{""}
	for _, motion := range r.motions {
		texts = append(texts, motion.String())
	}
	return texts
}
