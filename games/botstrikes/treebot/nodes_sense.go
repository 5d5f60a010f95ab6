package treebot

import (
	"slices"
	"strings"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/sim"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

var teamFilters = []string{"ANY", "CT", "TERRORIST", "SAME", "OPPOSITE", "ENEMY"}

// senseNodes read the snapshot.
var senseNodes = []tree.Def{
	{
		Name: "decorator_sensor", Build: buildSensor,
		Keys: []tree.Key{
			tree.Name("output").Must(),
			tree.Enum("entity_type_filter", "ALL", "PLAYERS", "HUMAN_PLAYERS", "NOISE", "DAMAGE", "AREA_DAMAGE",
				"CLASSNAME", "GRENADE"),
			tree.Enum("team_filter", teamFilters...), tree.Enum("attacker_filter", teamFilters...),
			tree.Text("class_name"), tree.Bool("orphan_only"), tree.Bool("append_items"), tree.Ignored("priority"),
			tree.Record("shape", tree.Enum("type", "sensor_shape_sphere", "sensor_shape_fov").Must(),
				tree.Float("radius")),
		},
		Doc: "Fills `output` with what the filters and the shape select from the bot's own snapshot.",
	},
	tree.Picker("decorator_picker_visible",
		"Keeps the entries whose stored position is in line of sight and, with `check_fov`, in the 120° view cone.",
		[]tree.Key{tree.Bool("check_fov").Or(1)}, func(g tree.Args) tree.Filter {
			cone := g.Bool("check_fov")
			return func(a *tree.Agent, list []tree.Entry, i int) bool {
				if cone && !me(a).inCone(FromTree(list[i].At)) {
					return false
				}
				_, visible := me(a).exposed(&list[i])
				return visible
			}
		}),
	{
		Name: "decorator_need_healing", Keys: []tree.Key{tree.Int("health_threshold").Or(100)},
		Fails: "the bot's health is not under the threshold",
		Doc:   "Passes while health is under `health_threshold`.",
		Build: func(g tree.Args) tree.Behavior {
			threshold := float32(g.Int("health_threshold"))
			return test(func(b *Bot) bool { return b.view.Player.Health < threshold })
		},
	},
	{
		Name: "condition_is_airborne", Doc: "The bot is off the ground.",
		Build: keyless(test(func(b *Bot) bool { return !b.view.Player.Grounded })),
	},
	{
		Name: "condition_is_at_bomb_site", Doc: "The bot stands in either site.",
		Build: keyless(test(func(b *Bot) bool {
			return slices.ContainsFunc(b.matchState.Sites[:], func(site geom.Box) bool {
				return site != geom.Box{} && site.Contains(b.view.Player.Position)
			})
		})),
	},
}

// teamFilter is one of teamFilters.
type teamFilter string

// admits reports whether the filter takes a seat. An unknown seat counts as an enemy's.
func (f teamFilter) admits(b *Bot, seat uint8) bool {
	if f == "ANY" {
		return true
	}
	enemy := b.isEnemy(seat)
	own := b.agent.Side
	switch f {
	case "SAME":
		return !enemy
	case "CT":
		return own != "" && enemy != (own == defenders)
	case "TERRORIST":
		return own != "" && enemy != (own == attackers)
	}
	return enemy
}

type sensor struct {
	output         tree.Slot
	team, attacker teamFilter
	class          string // in lower case; empty for every class
	humans, orphan bool
	cone           bool
	radius         float32 // in units; 0 for any distance
}

func buildSensor(g tree.Args) tree.Behavior {
	shape := g.Record("shape")
	kind := g.Enum("entity_type_filter")
	add := g.Bool("append_items")
	s := &sensor{
		output: g.Out("output"), team: teamFilter(g.Enum("team_filter")),
		attacker: teamFilter(g.Enum("attacker_filter")),
		class:    strings.ToLower(g.Text("class_name")), humans: kind == "HUMAN_PLAYERS", orphan: g.Bool("orphan_only"),
		cone: shape.Enum("type") == "sensor_shape_fov", radius: shape.Length("radius"),
	}
	if !g.Has("entity_type_filter") && s.class != "" {
		kind = "CLASSNAME"
	}
	var sources []func(*Bot)
	switch kind {
	case "PLAYERS", "HUMAN_PLAYERS":
		sources = append(sources, s.players)
	case "NOISE":
		sources = append(sources, s.noises)
	case "DAMAGE":
		sources = append(sources, s.damage)
	case "CLASSNAME":
		sources = append(sources, s.classSource(g))
	case "ALL":
		s.class = ""
		sources = append(sources, s.players, s.noises, s.damage, s.bomb, s.landmarks)
	default:
		g.Report(tree.Note, "entity_type_filter", "the game has no grenades or fire, so a sensor for %s finds nothing",
			kind)
	}
	players := kind == "PLAYERS" || s.humans || kind == "CLASSNAME" && s.class == "player"
	friends := (players || kind == "ALL") && s.team != "ENEMY" && s.team != "OPPOSITE"
	var senses uint8 = anything
	switch {
	case players && !friends:
		senses = enemyPresent
	case kind == "NOISE":
		senses = noisePresent
	case kind == "DAMAGE":
		senses = damagePresent
	case kind == "CLASSNAME" && s.class == "planted_c4":
		senses = plantedBombPresent
	case kind == "CLASSNAME" && s.class == "weapon_c4" && s.orphan:
		senses = droppedBombPresent
	}
	behavior := tree.Sensor(s.output, senses, func(a *tree.Agent, _ *tree.State) bool {
		if !add {
			a.Key(s.output).Clear()
		}
		for _, source := range sources {
			source(me(a))
		}
		return true
	})
	if friends {
		behavior.Needs = needsFriendsInSight
	}
	return behavior
}

var spawnClasses = map[string]level.Role{
	"info_player_terrorist": level.Attack, "info_player_counterterrorist": level.Defend,
	"info_deathmatch_spawn": level.Free, "info_armsrace_terrorist": level.Attack,
	"info_armsrace_counterterrorist": level.Defend,
}

const pointClass = "info_target"

func (s *sensor) classSource(g tree.Args) func(*Bot) {
	if role, ok := spawnClasses[s.class]; ok {
		return func(b *Bot) {
			for _, point := range b.matchState.level.Spawns[role] {
				s.add(b, spot(point.Position))
			}
		}
	}
	switch s.class {
	case "player":
		return s.players
	case "planted_c4", "weapon_c4":
		return s.bomb
	case pointClass:
		return s.landmarks
	case "func_bomb_target":
		return func(b *Bot) {
			for _, areas := range b.matchState.siteAreas {
				if len(areas) > 0 {
					s.add(b, areas[0])
				}
			}
		}
	}
	g.Report(tree.Note, "class_name",
		"the game has no entities of class %q, so this sensor finds nothing unless a map point has that name", s.class)
	return func(b *Bot) {
		if entry, ok := b.Landmark(s.class); ok {
			s.add(b, entry)
		}
	}
}

// add keeps an entry if it lies in the shape.
func (s *sensor) add(b *Bot, e tree.Entry) {
	a := b.agent
	affordable := a.Spend(1)
	if affordable && (s.radius <= 0 || a.At.Distance(e.At) <= s.radius) && (!s.cone || b.inCone(FromTree(e.At))) {
		a.Add(s.output, e)
	}
}

func (s *sensor) players(b *Bot) {
	add := func(seat uint8, p geom.Vec, crouched bool) {
		if s.team.admits(b, seat) && (!s.humans || !b.view.Roster[seat].AI) {
			height := float32(physics.Height(crouched) * (chestShare / Unit))
			s.add(b, tree.Entry{Kind: tree.Player, ID: playerID(seat), At: ToTree(p), Height: height, Age: b.delay()})
		}
	}
	for i := range b.view.RemoteList() {
		if body := &b.view.Remotes[i]; b.living(body) {
			add(body.Seat, body.Position, body.Crouched)
		}
	}
	for i := 0; i < int(b.view.TeammateCount) && s.team != "ENEMY"; i++ {
		add(b.view.Teammates[i].Seat, b.view.Teammates[i].Position, false)
	}
}

func (s *sensor) noises(b *Bot) {
	for _, shot := range b.view.GunshotList() {
		at := shot.Position.Metres()
		affordable := b.agent.Spend(sightSteps)
		if affordable && s.team.admits(b, wire.NoSeat) && !b.friendlyFire(at) {
			entry := spot(at)
			entry.Kind = tree.Noise
			entry.Age = b.delay()
			entry.Weight = sim.HearingRange / Unit
			s.add(b, entry)
		}
	}
}

func (s *sensor) damage(b *Bot) {
	senses := &b.senses
	for i := 1; i <= min(senses.hurtCount, len(senses.hurts)); i++ {
		h := &senses.hurts[(senses.hurtCount-i)%len(senses.hurts)]
		// Trees rank facing damage above attacking, so a bot that can shoot back must soon forget it.
		if age := b.now - h.tick; age >= hurtTicks || age > 0 && senses.enemyInView {
			return
		}
		if s.team.admits(b, h.attacker) && s.attacker.admits(b, h.attacker) {
			entry := spot(h.at)
			entry.Kind, entry.Time = tree.Damage, h.tick
			s.add(b, entry)
		}
	}
}

func (s *sensor) bomb(b *Bot) {
	bomb := &b.view.Bomb
	at, known := bomb.Position, false
	switch bomb.State {
	case wire.BombPlanted:
		known = s.class != "weapon_c4"
	case wire.BombDropped:
		known = s.class != "planted_c4"
	case wire.BombCarried:
		if s.class != "planted_c4" && !s.orphan && bomb.Carrier != wire.NoSeat {
			at, known = b.friendAt(bomb.Carrier)
		}
	}
	if known {
		s.add(b, tree.Entry{Kind: tree.Object, ID: bombID, At: ToTree(at)})
	}
}

func (s *sensor) landmarks(b *Bot) {
	for i, point := range b.matchState.landmarks {
		entry := spot(point.Position)
		entry.ID = firstLandmarkID + int32(i)
		s.add(b, entry)
	}
}
