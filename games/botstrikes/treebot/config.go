package treebot

import (
	"github.com/arenad/arenad/games/botstrikes/kv3"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/internal/hint/spell"
)

// Skills names the blocks of a config, weakest first.
var Skills = [...]string{"low", "fair", "normal", "tough", "hard", "very_hard", "expert", "elite"}

// DefaultSkill is "normal".
const DefaultSkill = 2

// FindSkill turns a level's name, in any case, into an index of Skills.
func FindSkill(name string) (int, error) { return spell.Choose("skill", name, Skills[:]) }

// spread is a number that is drawn afresh for each use.
type spread struct{ base, deviation float64 }

func (s spread) draw(a *tree.Agent) float64 {
	return max(0, a.Between(s.base-s.deviation, s.base+s.deviation))
}

func (s spread) ticks(a *tree.Agent) int32 { return tree.Ticks(s.draw(a)) }

// burst is how one kind of weapon is fired, in seconds.
type burst struct {
	length, cooldown spread
	cadence          float64 // between presses; 0 holds the trigger
}

// skill is one block of a config. Times are seconds and angles degrees.
type skill struct {
	swingTime, miss, trackTime, focusInterval, aimDuration spread
	glanceInterval, glanceTime, dodgeTime                  spread

	missRatio, acquiredWithin, swingBias, trackBias float64
	readyWithin, newTargetBeyond, recoilChance      float64
	glanceYaw, glancePitch, glanceBias              float64
	reactionTime, crouchChance                      float64

	bursts [wire.Knife + 1]burst // by weapon
}

type config [len(Skills)]skill

// setting is one number of a block.
type setting struct {
	name     string
	value    *float64
	fallback float64 // if even the default block leaves it out
	doc      string
}

func (s *skill) settings() (all []setting) {
	single := func(name string, value *float64, fallback float64, doc string) {
		all = append(all, setting{name, value, fallback, doc})
	}
	drawn := func(name string, value *spread, base, deviation float64, doc string) {
		single(name, &value.base, base, doc)
		single(name+"_deviation", &value.deviation, deviation, "Its spread.")
	}
	drawn("aim_target_acquisition_lerp_time", &s.swingTime, 0.3, 0.05, "Seconds for one swing toward a new target.")
	drawn("aim_target_acquisition_angle_penalty", &s.miss, 5, 1.5, "Degrees by which the first swing misses.")
	single("aim_target_acquisition_angle_penalty_reduction_ratio", &s.missRatio, 0.4,
		"Share of the miss that each further swing leaves.")
	single("aim_target_acquisition_angle_tolerance", &s.acquiredWithin, 1,
		"Degrees of error under which tracking takes over.")
	single("aim_target_acquisition_angle_lerp_bias", &s.swingBias, 0.6, "Share of a swing that is done at half time.")
	drawn("aim_target_tracking_lerp_time", &s.trackTime, 0.25, 0.05, "Seconds for one correction while tracking.")
	drawn("aim_target_tracking_focus_interval", &s.focusInterval, 0.2, 0.05,
		"Seconds between readings of the target's position and speed.")
	single("aim_target_tracking_angle_lerp_bias", &s.trackBias, 0.5, "Share of a correction that is done at half time.")
	single("aim_ready_angle_tolerance", &s.readyWithin, 2.5, "Degrees of error under which `ready` is set.")
	single("aim_new_target_angle_tolerance", &s.newTargetBeyond, 25,
		"Degrees that the target may jump before it must be acquired again.")
	drawn("aim_max_duration", &s.aimDuration, 1, 0.2, "Seconds that one `action_aim` lasts at most.")
	single("aim_punch_angle_reaction_chance", &s.recoilChance, 0.6, "Chance that a correction allows for recoil.")
	single("look_around_awareness_yaw_range", &s.glanceYaw, 25, "Degrees of the widest glance to a side while walking.")
	single("look_around_awareness_pitch_range", &s.glancePitch, 4, "Degrees of the widest glance up or down.")
	drawn("look_around_focus_interval", &s.glanceInterval, 0.8, 0.3, "Seconds between glances.")
	drawn("look_around_lerp_time", &s.glanceTime, 0.35, 0.1, "Seconds for a glance's turn.")
	single("look_around_lerp_bias", &s.glanceBias, 0.5, "Share of that turn that is done at half time.")
	single("reaction_time", &s.reactionTime, 0.4,
		"Seconds from an event until `decorator_picker_reaction_time` lets it through.")
	single("combat_crouch_chance", &s.crouchChance, 0.1, "Chance to crouch for a burst.")
	drawn("combat_dodge_command_duration", &s.dodgeTime, 0.8, 0.3, "Seconds that one strafe lasts.")
	return all
}

const attackRows = 13

// attackRow is where the table has each of the game's weapons.
var attackRow = map[wire.Weapon]int{wire.Knife: 0, wire.Pistol: 1, wire.Rifle: 3}

func readConfig(root *kv3.Value, file tree.File) any {
	var base skill
	for _, setting := range base.settings() {
		*setting.value = setting.fallback
	}
	base.bursts[wire.Rifle] = burst{length: spread{0.35, 0.1}, cooldown: spread{0.3, 0.1}}
	base.bursts[wire.Pistol] = burst{length: spread{0.8, 0.2}, cooldown: spread{0.2, 0.05}, cadence: 0.3}
	base.read(root.Get("default"), file)

	var levels config
	for i, name := range Skills {
		levels[i] = base
		if block := root.Get(name); block != nil {
			levels[i].read(block, file)
		}
	}
	file.UnknownKeys(root, "a config", append(Skills[:], "default"))
	return &levels
}

func (s *skill) read(block *kv3.Value, file tree.File) {
	if block.Kind != kv3.Table {
		file.Report(tree.Error, block.Pos, "the block %q is a table, not %v", block.Key, block.Kind)
		return
	}
	known := []string{"attack"}
	for _, setting := range s.settings() {
		known = append(known, setting.name)
		if v := block.Get(setting.name); v != nil && file.CheckNumber(v, setting.name) {
			*setting.value = tree.Literal(v)
		}
	}
	if rows := block.Get("attack"); rows != nil {
		s.readAttack(rows, file)
	}
	file.UnknownKeys(block, "a skill block", known)
}

func (s *skill) readAttack(rows *kv3.Value, file tree.File) {
	if rows.Kind != kv3.Array || len(rows.Items) != attackRows {
		hint := ""
		if len(rows.Items) > attackRows {
			hint = "; to convert an older table, keep its first 12 rows and its last one"
		}
		file.Report(tree.Error, rows.Pos, "Config node 'attack' must contain %d entries, not %d%s",
			attackRows, len(rows.Items), hint)
		return
	}
	var table [attackRows][5]float64
	for i, row := range rows.Items {
		if row.Kind != kv3.Array || len(row.Items) != len(table[i]) {
			file.Report(tree.Error, row.Pos,
				"a row of 'attack' has five numbers: burst, its deviation, cadence, cooldown, its deviation")
			continue
		}
		for j := range row.Items {
			if file.CheckNumber(&row.Items[j], "attack") {
				table[i][j] = max(0, tree.Literal(&row.Items[j])) // -1 stands for no pattern
			}
		}
	}
	for weapon, i := range attackRow {
		row := table[i]
		s.bursts[weapon] = burst{length: spread{row[0], row[1]}, cadence: row[2], cooldown: spread{row[3], row[4]}}
	}
}
