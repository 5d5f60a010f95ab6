package rules

// Character is one of the fighters. They share a body and the normals, and differ in their specials.
type Character struct {
	Name       string
	Archetype  string
	Difficulty string
	Fireball   Style      // of its hadouken, if it has one
	Specials   [3]Special // in the order in which they are matched
}

// Special binds a move to its input.
type Special struct {
	Name   string
	Move   MoveID
	Motion Motion // for a fighter who faces right
	Button Buttons
}

// Hop reports whether the special can also start early in a jump. Those whose motion ends in "up"
// can, because a person who enters it has left the floor already.
func (s *Special) Hop() bool { return s.Motion == downUp }

// Input is an input that starts the special.
func (s *Special) Input(facing float64) Input {
	return Input{Buttons: s.Button, Motion: s.Motion.Facing(facing)}
}

// selected is the special that an input asks for, or nil.
func (c *Character) selected(in Input, facing float64) *Special {
	button := PunchButton
	if !in.Has(button) {
		button = KickButton
	}
	if !in.Has(button) {
		return nil
	}
	motion := in.Motion.Facing(facing)
	for i := range c.Specials {
		if special := &c.Specials[i]; special.Button == button && motion.endsWith(special.Motion) {
			return special
		}
	}
	return nil
}

// Names lists the fighters in roster order.
func Names() []string {
	names := make([]string, len(Roster))
	for i := range Roster {
		names[i] = Roster[i].Name
	}
	return names
}

// Stages are the backdrops. They have no effect on a fight.
var Stages = []string{
	"airbase", "bamboo", "canyon", "carnival", "cathedral", "dojo", "harbor", "jungle",
	"market", "monsoon", "neon", "observatory", "orbital", "reef", "tundra", "volcano",
}

var (
	downForward        = ParseMotion("DR")
	downBack           = ParseMotion("DL")
	downUp             = ParseMotion("DU")
	backForward        = ParseMotion("LR")
	forwardDownForward = ParseMotion("RDR")
	forwardDownBack    = ParseMotion("RDL")
)

// Roster is the fighters, by cursor. It must not be changed.
var Roster = [...]Character{
	{Name: "BYU", Archetype: "Balanced all-rounder", Difficulty: "Beginner", Fireball: Blue, Specials: [3]Special{
		{"DRAGON PUNCH", Shoryuken, forwardDownForward, PunchButton},
		{"HADOUKEN", Hadouken, downForward, PunchButton},
		{"HURRICANE KICK", Hurricane, downBack, KickButton},
	}},
	{Name: "MEN", Archetype: "Aggressive all-rounder", Difficulty: "Beginner", Fireball: Fire, Specials: [3]Special{
		{"BLAZING UPPERCUT", Shoryuken, forwardDownForward, PunchButton},
		{"FIREBALL", Hadouken, downForward, PunchButton},
		{"TORNADO KICK", Hurricane, downBack, KickButton},
	}},
	{Name: "BLANKO", Archetype: "Mobile disruptor", Difficulty: "Intermediate", Specials: [3]Special{
		{"ROLLING ATTACK", Rolling, backForward, PunchButton},
		{"VERTICAL ROLL", VerticalRoll, downUp, KickButton},
		{"ELECTRIC THUNDER", Electric, downUp, PunchButton},
	}},
	{
		Name: "CHONG", Archetype: "Fast pressure fighter", Difficulty: "Intermediate", Fireball: Blue,
		Specials: [3]Special{
			{"KIKOKEN", Hadouken, downForward, PunchButton},
			{"LIGHTNING LEGS", Electric, downForward, KickButton},
			{"SPINNING BIRD KICK", Hurricane, downUp, KickButton},
		},
	},
	{Name: "GYLE", Archetype: "Defensive zoner", Difficulty: "Intermediate", Fireball: Sonic, Specials: [3]Special{
		{"SONIC BOOM", Hadouken, backForward, PunchButton},
		{"FLASH KICK", Shoryuken, downUp, KickButton},
		{"SONIC CYCLONE", Electric, downBack, PunchButton},
	}},
	{Name: "ZANG", Archetype: "Armored grappler", Difficulty: "Advanced", Specials: [3]Special{
		{"CYCLONE DRIVER", VerticalRoll, forwardDownBack, PunchButton},
		{"DOUBLE LARIAT", Electric, backForward, PunchButton},
		{"FLYING PRESS", Hurricane, downBack, KickButton},
	}},
	{Name: "DHAL", Archetype: "Long-range controller", Difficulty: "Advanced", Fireball: Fire, Specials: [3]Special{
		{"YOGA FIRE", Hadouken, downForward, PunchButton},
		{"YOGA FLAME", Electric, downBack, PunchButton},
		{"DRILL KICK", Hurricane, downForward, KickButton},
	}},
	{Name: "HONDO", Archetype: "Pressure heavyweight", Difficulty: "Intermediate", Specials: [3]Special{
		{"SUMO HEADBUTT", Rolling, backForward, PunchButton},
		{"HUNDRED HAND", Electric, downForward, PunchButton},
		{"SUMO SMASH", Shoryuken, downUp, KickButton},
	}},
	{
		Name: "KIRA", Archetype: "Precision counter fighter", Difficulty: "Advanced", Fireball: Sonic,
		Specials: [3]Special{
			{"ZERO ASCENT", Shoryuken, forwardDownForward, PunchButton},
			{"PHASE NEEDLE", Hadouken, downForward, PunchButton},
			{"RIFT COUNTER", Electric, downBack, KickButton},
		},
	},
	{Name: "MAKO", Archetype: "Flow-state rushdown", Difficulty: "Intermediate", Fireball: Blue, Specials: [3]Special{
		{"MOON TIDE", Hadouken, downForward, PunchButton},
		{"GINGA RUSH", Electric, downForward, KickButton},
		{"AXE WHEEL", Hurricane, downBack, KickButton},
	}},
	{Name: "OMEGA", Archetype: "Reality-warping control", Difficulty: "Advanced", Specials: [3]Special{
		{"FINAL TESTIMONY", Testimony, downForward, PunchButton},
		{"NULL STEP", NullStep, backForward, KickButton},
		{"ENTROPY WELL", Entropy, downBack, PunchButton},
	}},
	{Name: "CODEX", Archetype: "Committal air-mobility fighter", Difficulty: "Advanced", Specials: [3]Special{
		{"CONTEXT ASCENT", Context, downUp, PunchButton},
		{"BRANCHWALK", Branchwalk, backForward, KickButton},
		{"WEIGHT OF EVIDENCE", MergeComet, downForward, KickButton},
	}},
	{Name: "FABLE", Archetype: "Evasive tempo fighter", Difficulty: "Intermediate", Specials: [3]Special{
		{"STORY ARC", StoryArc, downUp, PunchButton},
		{"PLOT TWIST", PlotTwist, backForward, KickButton},
		{"INK TEMPEST", InkTempest, downBack, PunchButton},
	}},
	{Name: "MNEME", Archetype: "Autonomous zoner", Difficulty: "Advanced", Specials: [3]Special{
		{"TURRET", Construct, downBack, PunchButton},
		{"NOVA BURST", Nova, downUp, KickButton},
		{"SPREAD SHOT", Volley, downForward, PunchButton},
	}},
	{Name: "AJAX", Archetype: "Armored tool-thrower", Difficulty: "Intermediate", Specials: [3]Special{
		{"BOOMERANG", Boomerang, downForward, KickButton},
		{"IRON BRACE", Armor, backForward, PunchButton},
		{"LASSO", Lasso, downBack, KickButton},
	}},
	{Name: "XENON", Archetype: "Intangible counter fighter", Difficulty: "Advanced", Specials: [3]Special{
		{"PHASE DASH", PhaseDash, backForward, KickButton},
		{"REFLECT", Reflect, downUp, PunchButton},
		{"BLINK STRIKE", Blink, downBack, PunchButton},
	}},
	{
		Name: "MEGAWATTS", Archetype: "Adaptive air-control all-rounder", Difficulty: "Intermediate",
		Fireball: Citation, Specials: [3]Special{
			{"CITATION BOLT", Hadouken, downForward, PunchButton},
			{"BOMBS OF KNOWLEDGE", Bombardment, downUp, PunchButton},
			{"GROUND TRUTH", Electric, downUp, KickButton},
		},
	},
	{Name: "UNCLOSE", Archetype: "Sustaining zoner", Difficulty: "Intermediate", Specials: [3]Special{
		{"TOKEN STREAM", Stream, downForward, PunchButton},
		{"WAVEFORM", Electric, downBack, PunchButton},
		{"FREE TIER", FreeTier, downBack, KickButton},
	}},
}
