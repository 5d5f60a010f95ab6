package wire

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"strconv"
	"testing"
)

type message interface {
	Append([]byte) []byte
	Decode([]byte) error
}

var kinds = map[string]func() message{
	"command":    func() message { return new(UserCmd) },
	"commands":   func() message { return new(Commands) },
	"snapshot":   func() message { return new(Snapshot) },
	"chat_say":   func() message { return new(ChatSay) },
	"chat_heard": func() message { return new(ChatHeard) },
}

type vector struct{ Name, Kind, Rule, Hex string }

func (v vector) bytes() []byte {
	data, _ := hex.DecodeString(v.Hex)
	return data
}

type vectors struct {
	Examples, Accept, Reject []vector
	Angles                   []struct {
		Degrees string
		Yaw     Yaw
		Pitch   Pitch
	}
}

func load(t testing.TB) (v vectors) {
	data, err := os.ReadFile("testdata/vectors.json")
	if err == nil {
		err = json.Unmarshal(data, &v)
	}
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func (v vectors) valid() []vector { return append(v.Examples, v.Accept...) }

func named(t testing.TB, name string) []byte {
	for _, v := range load(t).valid() {
		if v.Name == name {
			return v.bytes()
		}
	}
	t.Fatalf("no vector %s", name)
	return nil
}

func TestValidMessagesSurviveByteForByte(t *testing.T) {
	for _, v := range load(t).valid() {
		m := kinds[v.Kind]()
		data := v.bytes()
		if err := m.Decode(data); err != nil {
			t.Errorf("%s: %v", v.Name, err)
		} else if got := m.Append(nil); !bytes.Equal(got, data) {
			t.Errorf("%s: encoded as %x, want %x", v.Name, got, data)
		}
		for n := range data {
			if err := m.Decode(data[:n]); !errors.Is(err, Rule("truncated")) {
				t.Fatalf("%s cut to %d bytes: %v", v.Name, n, err)
			}
		}
	}
}

func TestInvalidMessagesBreakTheirOwnRule(t *testing.T) {
	for _, v := range load(t).Reject {
		if err := kinds[v.Kind]().Decode(v.bytes()); !errors.Is(err, Rule(v.Rule)) {
			t.Errorf("%s: %v", v.Name, err)
		}
	}
}

func TestExamplesMeanWhatTheGuideSays(t *testing.T) {
	extended := Snapshot{
		Player: Player{
			Tick: 0x01020304, CommandAck: 17, Position: Vec3{X: 1, Y: 2, Z: 3}, Velocity: Vec3{X: 4, Y: 5, Z: 6},
			Grounded: true, Alive: true, FireHeld: true, Team: Team1, Weapon: Rifle, AI: true, Appearance: true,
			Health: 100, Armor: 25, Rifle: Gun{30, 90, 7}, Pistol: Gun{12, 24, 9},
			KnifeCooldown: 11, WeaponTimer: 13, DrawTimer: 15, Burst: 19, RecoilYaw: -1.5, RecoilPitch: 2.5,
			Kills: 21, Deaths: 23, Credits: StartingCredits, InputDepth: 2,
		},
		HasMotor: true,
		Motor: Motor{
			Forward | Fire, YawOf(90), PitchOf(-2.5), 1.25, -2.5, [...]uint8{10, 20, 30, 40, 50, 60, 70, 80, 90, 100},
		},
		HasRig: true, Rig: 0x0102030405060708,
		Supply:      Supply{Vec3{X: 1, Y: 2, Z: 3}, 4},
		RemoteCount: 1,
		Remotes: [MaxRemotes]Remote{{
			Seat: 1, Position: Vec3{X: 7, Y: 8, Z: 9}, Yaw: YawOf(180), PitchDegrees: -30, Crouched: true,
			Motion: MotionCrouchWalk,
			Weapon: Pistol, MotionPhase: 128, Alive: true, BlendSource: MotionCrouchIdle, BlendStep: 1, ReloadPhase: 33,
		}},
		EventCount: 4,
		Events: [MaxEvents]Event{
			{
				ID:       1,
				Type:     EventShot,
				Other:    1,
				Zone:     Torso,
				Weapon:   Rifle,
				Killed:   true,
				Damage:   DamageOf(12.34),
				Position: Vec3{X: 1, Y: 2, Z: 3},
			},
			{ID: 2, Type: EventHurt, Other: 1, Damage: 2222},
			{ID: 3, Type: EventDeath, Other: 1},
			{ID: 4, Type: EventKill, Other: 1, Zone: Torso, Through: true, Weapon: Pistol},
		},
		TracerCount: 1, Tracers: [MaxTracers]Tracer{{Vec3{X: 1, Y: 2, Z: 3}, Vec3{X: 4, Y: 5, Z: 6}}},
		GunshotCount: 1, Gunshots: [MaxGunshots]Gunshot{{QuartersOf(Vec3{X: 1.125, Y: -2.375, Z: 3.75}), Pistol}},
		Round:   Round{PhaseLive, 2, 13, [2]uint8{1, 0}, [2]uint8{5, 4}, 1234, Team1, NoTeam},
		HasBomb: true,
		Bomb: Bomb{BombPlanted, SiteB, NoSeat, 37, 2222, Vec3{X: 10, Y: 0, Z: 20}, 2, [MaxSites]BombSite{
			{SiteA, TenthsOf(Vec3{X: 1, Y: 0, Z: 2}), Tenths{30, 40, 50}}, {SiteB,
				Tenths{60, 0, 70}, Tenths{80, 40, 90}},
		}},
		Roster: [MaxSeats]RosterEntry{
			{true, true, Team1, true, true, 21, 23}, {true, true, Team2, false, false, 2, 3}, {true, true,
				Team1, false, false, 4, 5},
		},
		TeammateCount: 1, Teammates: [MaxTeammates]Teammate{{2, Vec3{X: 10, Y: 11, Z: 12}}},
	}
	stop := extended
	stop.Remotes[0] = Remote{
		Seat: 1, Position: Vec3{X: 7, Y: 8, Z: 9}, Yaw: YawOf(180), PitchDegrees: -30, Weapon: Pistol,
		MotionPhase: 80, Alive: true,
		BlendSource: MotionWalk, BlendStep: FirstBrakingStep, StopPhase: 66,
	}
	spectator := Snapshot{
		Player:      extended.Player,
		HasSpectate: true,
		Spectate:    Spectate{1, Vec3{X: 12, Y: 3, Z: 4}, YawOf(180), PitchOf(2)},
	}
	p := &spectator.Player
	p.Grounded = false
	p.Alive = false
	p.FireHeld = false
	p.AI = false
	p.Appearance = false
	p.Health = 0
	p.Respawn = 7
	cmd := UserCmd{0x01020304, Forward | Fire, YawOf(90), PitchOf(-1.5), Rifle, 128, 4091}

	for name, m := range map[string]message{
		"snapshot_extended":       &extended,
		"snapshot_secondary_stop": &stop,
		"snapshot_spectator":      &spectator,
		"command":                 &cmd,
		"commands":                &Commands{SnapshotAck: 4090, Count: 1, Cmds: [MaxCommands]UserCmd{cmd}},
		"chat_say":                &ChatSay{ScopeTeam, []byte("ñ")},
		"chat_heard":              &ChatHeard{3, ScopeTeam, []byte("ñ")},
	} {
		if got, want := m.Append(nil), named(t, name); !bytes.Equal(got, want) {
			t.Errorf("%s:\n got %x\nwant %x", name, got, want)
		}
	}
}

func TestAngles(t *testing.T) {
	for _, want := range load(t).Angles {
		degrees, _ := strconv.ParseFloat(want.Degrees, 32)
		if yaw, pitch := YawOf(float32(degrees)), PitchOf(float32(degrees)); yaw != want.Yaw || pitch != want.Pitch {
			t.Errorf("%s degrees: got %d and %d, want %d and %d", want.Degrees, yaw, pitch, want.Yaw, want.Pitch)
		}
	}
	for i := range 1 << 16 {
		if yaw := Yaw(i); YawOf(yaw.Degrees()) != yaw {
			t.Fatalf("yaw %d does not survive degrees", yaw)
		}
	}
}

func TestRoundingSaturates(t *testing.T) {
	far := Vec3{X: 1e9, Y: -1e9, Z: -36.9}
	if q, want := QuartersOf(far), (Quarters{32767, -32767, -148}); q != want || q.Metres().Z != -37 {
		t.Errorf("quarters: %v", q)
	}
	if n, want := TenthsOf(far), (Tenths{32760, -32760, -369}); n != want || n.Metres().Z != -36.9 {
		t.Errorf("tenths: %v", n)
	}
	if d := DamageOf(1000); d != 65535 || d.Health() != 655.35 {
		t.Errorf("damage: %v", d)
	}
}

func TestPushKeepsTheNewestThree(t *testing.T) {
	var c Commands
	for sequence := uint32(1); sequence < 7; sequence++ {
		c.Push(UserCmd{Sequence: sequence})
		err := new(Commands).Decode(c.Append(nil))
		if err != nil || uint32(c.Count) != min(sequence, 3) || c.List()[c.Count-1].Sequence != sequence {
			t.Fatalf("after %d: %+v, %v", sequence, c, err)
		}
	}
}

func TestWorstCasesFitTheBudgets(t *testing.T) {
	if n := len(named(t, "format_maximum")); n != MaxSnapshotBytes {
		t.Errorf("the largest snapshot has %d bytes", n)
	}
	for name, limit := range map[string]int{"worst_5v5": MaxDownBytesPerSecond, "three_commands": MaxUpBytesPerSecond} {
		if rate := (len(named(t, name)) + PacketOverhead) * TickRate; rate > limit {
			t.Errorf("%s takes %d bytes a second", name, rate)
		}
	}
}

func TestNothingAllocates(t *testing.T) {
	all := load(t)
	buffer := make([]byte, 0, MaxSnapshotBytes)
	for _, v := range append(all.valid(), all.Reject...) {
		m := kinds[v.Kind]()
		data := v.bytes()
		n := testing.AllocsPerRun(100, func() {
			if err := m.Decode(data); err == nil {
				m.Append(buffer)
			}
		})
		if n != 0 {
			t.Errorf("%s: %v allocations", v.Name, n)
		}
	}
}

// Every message has one encoding, so whatever is accepted must come back unchanged.
func FuzzDecode(f *testing.F) {
	all := load(f)
	for _, v := range append(all.valid(), all.Reject...) {
		f.Add(v.bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for kind, create := range kinds {
			m := create()
			if err := m.Decode(data); err == nil && !bytes.Equal(m.Append(nil), data) {
				t.Errorf("%s came back as %x", kind, m.Append(nil))
			}
		}
	})
}

func BenchmarkSnapshot(b *testing.B) {
	var s Snapshot
	data := named(b, "snapshot_extended")
	b.Run("decode", func(b *testing.B) {
		for b.Loop() {
			_ = s.Decode(data)
		}
	})
	b.Run("encode", func(b *testing.B) {
		_ = s.Decode(data)
		for b.Loop() {
			s.Append(data[:0])
		}
	})
}
