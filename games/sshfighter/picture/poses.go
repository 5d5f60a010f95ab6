package picture

import "github.com/arenad/arenad/games/sshfighter/rules"

// Each pose is: hip, lean, lead hand, off hand, lead foot, off foot, spin.
var (
	// The stances.
	ready   = pose{vec{-1, 25}, 6, vec{-2, 30}, vec{18, 40}, vec{-14, 2}, vec{10, 2}, 0}
	boxing  = pose{vec{-2, 25}, 14, vec{9, 38}, vec{20, 42}, vec{-14, 2}, vec{9, 2}, 0}
	looming = pose{vec{-3, 24}, 16, vec{-11, 22}, vec{21, 27}, vec{-15, 2}, vec{11, 2}, 0}
	coiled  = pose{vec{-2, 21}, 18, vec{-18, 25}, vec{22, 32}, vec{-19, 2}, vec{11, 2}, 0}
	poised  = pose{vec{0, 27}, 0, vec{-16, 48}, vec{19, 37}, vec{-7, 2}, vec{9, 5}, 0}
	aloof   = pose{vec{0, 28}, -2, vec{-9, 24}, vec{17, 39}, vec{-9, 2}, vec{7, 2}, 0}

	guarding    = pose{vec{-4, 23}, -4, vec{7, 44}, vec{9, 37}, vec{-14, 2}, vec{7, 2}, 0}
	crouching   = pose{vec{-4, 12}, 24, vec{2, 17}, vec{19, 26}, vec{-9, 2}, vec{9, 2}, 0}
	crouchGuard = pose{vec{-5, 12}, 10, vec{8, 32}, vec{10, 25}, vec{-10, 2}, vec{8, 2}, 0}
	rising      = pose{vec{0, 28}, 4, vec{-9, 30}, vec{13, 50}, vec{-6, 2}, vec{7, 14}, 0}
	tucked      = pose{vec{-2, 25}, 24, vec{8, 29}, vec{14, 33}, vec{-2, 13}, vec{6, 14}, 0}
	falling     = pose{vec{0, 27}, 6, vec{-14, 42}, vec{17, 44}, vec{-7, 6}, vec{7, 3}, 0}
	struck      = pose{vec{-2, 24}, -28, vec{-21, 31}, vec{11, 36}, vec{-13, 2}, vec{10, 4}, 0}
	reeling     = pose{vec{-6, 23}, 26, vec{3, 25}, vec{10, 23}, vec{-13, 2}, vec{7, 2}, 0}
	flung       = pose{vec{0, 24}, -16, vec{-16, 46}, vec{14, 46}, vec{-3, 2}, vec{12, 7}, 0}
	lying       = pose{vec{0, 0}, 0, vec{-3, -3}, vec{5, 0}, vec{-3, -26}, vec{-3, -21}, 90}
	triumph     = pose{vec{0, 28}, -3, vec{-6, 29}, vec{13, 64}, vec{-8, 2}, vec{8, 2}, 0}
	triumphLow  = pose{vec{0, 26}, 2, vec{-6, 27}, vec{15, 55}, vec{-8, 2}, vec{8, 2}, 0}

	punchBack = pose{vec{-3, 24}, -4, vec{-8, 35}, vec{13, 40}, vec{-11, 2}, vec{9, 2}, 0}
	punching  = pose{vec{4, 23}, 24, vec{30, 37}, vec{14, 29}, vec{-13, 2}, vec{13, 2}, 0}
	punchHigh = pose{vec{3, 24}, 18, vec{4, 31}, vec{29, 46}, vec{-13, 2}, vec{12, 2}, 0}
	punchLow  = pose{vec{3, 22}, 28, vec{28, 26}, vec{12, 38}, vec{-13, 2}, vec{13, 2}, 0}
	kickBack  = pose{vec{0, 27}, -10, vec{-7, 36}, vec{10, 43}, vec{7, 17}, vec{0, 2}, 0}
	kicking   = pose{vec{6, 28}, -32, vec{-13, 30}, vec{8, 44}, vec{34, 35}, vec{2, 2}, 0}
	kickHigh  = pose{vec{4, 28}, -38, vec{-15, 29}, vec{4, 42}, vec{26, 47}, vec{1, 2}, 0}
	kickLow   = pose{vec{4, 26}, -22, vec{-11, 31}, vec{9, 43}, vec{30, 17}, vec{0, 2}, 0}
	jabbing   = pose{vec{0, 12}, 34, vec{29, 24}, vec{11, 18}, vec{-10, 2}, vec{11, 2}, 0}
	sweeping  = pose{vec{5, 9}, -26, vec{-13, 3}, vec{10, 24}, vec{34, 5}, vec{1, 2}, 0}
	airKick   = pose{vec{4, 25}, -24, vec{-14, 37}, vec{10, 43}, vec{31, 13}, vec{3, 13}, 0}
	diving    = pose{vec{2, 26}, -14, vec{-15, 50}, vec{9, 54}, vec{19, 2}, vec{0, 16}, 0}
	reaching  = pose{vec{3, 23}, 24, vec{24, 32}, vec{31, 42}, vec{-14, 2}, vec{13, 2}, 0}
	heaving   = pose{vec{-1, 25}, -20, vec{-14, 58}, vec{-1, 61}, vec{-12, 2}, vec{10, 2}, 0}
	gathering = pose{vec{-4, 22}, -8, vec{-14, 28}, vec{-9, 33}, vec{-14, 2}, vec{10, 2}, 0}
	casting   = pose{vec{2, 20}, 24, vec{23, 28}, vec{24, 35}, vec{-17, 2}, vec{14, 2}, 0}
	windingUp = pose{vec{-3, 24}, -14, vec{-18, 52}, vec{13, 37}, vec{-12, 2}, vec{10, 2}, 0}
	uppercut  = pose{vec{1, 28}, -4, vec{-7, 30}, vec{14, 66}, vec{-4, 1}, vec{9, 16}, 0}
	whirlFore = pose{vec{0, 27}, -8, vec{-15, 41}, vec{9, 38}, vec{29, 29}, vec{-2, 11}, 0}
	whirlBack = pose{vec{0, 27}, 12, vec{-5, 35}, vec{19, 41}, vec{-29, 29}, vec{2, 11}, 0}
	curled    = pose{vec{-5, 20}, 40, vec{9, 21}, vec{11, 25}, vec{2, 14}, vec{5, 16}, 0}
	spread    = pose{vec{0, 25}, 0, vec{-23, 47}, vec{23, 47}, vec{-13, 2}, vec{13, 2}, 0}
	spreadLow = pose{vec{0, 23}, 3, vec{-25, 35}, vec{25, 35}, vec{-13, 2}, vec{13, 2}, 0}
	dashing   = pose{vec{2, 19}, 52, vec{-10, 32}, vec{31, 28}, vec{-22, 5}, vec{12, 2}, 0}
	kneeling  = pose{vec{-2, 13}, 0, vec{7, 26}, vec{9, 27}, vec{-13, 2}, vec{10, 2}, 0}
	placing   = pose{vec{-2, 14}, 36, vec{17, 16}, vec{21, 24}, vec{-10, 2}, vec{10, 2}, 0}
	warding   = pose{vec{-2, 24}, 4, vec{2, 31}, vec{20, 39}, vec{-13, 2}, vec{10, 2}, 0}
)

// A clip is how a move looks.
type clip struct {
	windUp  pose
	strikes []pose // shown in turn while the move is active
	effect  effect
}

func tumbling(p pose, step float64) []pose {
	return []pose{p, p.spun(step), p.spun(2 * step), p.spun(3 * step)}
}

var clips = [rules.MoveCount]clip{
	rules.Punch:        {punchBack, []pose{punching}, fistTrail},
	rules.Kick:         {kickBack, []pose{kicking}, footTrail},
	rules.JumpKick:     {tucked, []pose{airKick}, footTrail},
	rules.Throw:        {punchBack.to(reaching, 0.5), []pose{reaching}, nil},
	rules.Armor:        {guarding, []pose{punching}, heavyBlow},
	rules.Blink:        {crouching, []pose{punchHigh}, slash},
	rules.Bombardment:  {tucked, []pose{windingUp.to(tucked, 0.3), punchLow.to(tucked, 0.4)}, charge},
	rules.Boomerang:    {windingUp, []pose{punching}, fistTrail},
	rules.Branchwalk:   {tucked, []pose{airKick}, comet},
	rules.Construct:    {crouching, []pose{placing}, charge},
	rules.Context:      {crouching, []pose{uppercut}, risingFlame},
	rules.Electric:     {crouching.to(ready, 0.6), []pose{spread, spreadLow}, lightning},
	rules.Entropy:      {gathering, []pose{warding}, well},
	rules.FreeTier:     {crouching, []pose{kneeling}, healing},
	rules.Hadouken:     {gathering, []pose{casting}, charge},
	rules.Hurricane:    {kickBack, []pose{whirlFore, tucked, whirlBack, whirlFore.to(tucked, 0.4)}, whirlwind},
	rules.InkTempest:   {punchBack, []pose{punching, punchHigh, punchLow, punchHigh}, flurry},
	rules.Lasso:        {windingUp, []pose{punching}, nil},
	rules.MergeComet:   {tucked, []pose{diving}, comet},
	rules.Nova:         {crouchGuard, []pose{spread}, burst},
	rules.NullStep:     {gathering, []pose{kicking}, slash},
	rules.PhaseDash:    {dashing, []pose{dashing}, streaks},
	rules.PlotTwist:    {guarding, []pose{dashing}, streaks},
	rules.Reflect:      {guarding, []pose{warding}, shield},
	rules.Rolling:      {crouching, tumbling(curled, -90), wheel},
	rules.Shoryuken:    {crouching, []pose{uppercut}, risingFlame},
	rules.StoryArc:     {crouching, []pose{uppercut}, slash},
	rules.Stream:       {gathering, []pose{casting, casting.to(warding, 0.3)}, charge},
	rules.Testimony:    {gathering, []pose{casting}, beam},
	rules.VerticalRoll: {crouching, tumbling(curled, 90), wheel},
	rules.Volley:       {gathering, []pose{casting}, charge},
}

var (
	lowClips = map[rules.MoveID]clip{
		rules.Punch: {crouching, []pose{jabbing}, fistTrail},
		rules.Kick:  {crouching, []pose{sweeping}, footTrail},
	}
	// kickedClips are for the fighters who do these moves with the kick button.
	kickedClips = map[rules.MoveID]clip{
		rules.Electric:  {kickBack, []pose{kicking, kickHigh, kickLow, kickHigh}, lightning},
		rules.Shoryuken: {crouching, tumbling(kickHigh, 90), wheel},
	}
)

func clipOf(cursor int, move rules.MoveID, low bool) clip {
	if low {
		return lowClips[move]
	}
	for _, special := range rules.Roster[cursor].Specials {
		if kicked, ok := kickedClips[move]; ok && special.Move == move && special.Button == rules.KickButton {
			return kicked
		}
	}
	return clips[move]
}
