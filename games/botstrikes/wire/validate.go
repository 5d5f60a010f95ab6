package wire

// Bounds that a snapshot keeps within.
const (
	MaxCoordinate    = 16384 // metres
	MaxSpeed         = 1000  // metres a second, on each axis
	MaxHealth        = 1000  // armor too
	MaxRecoilDegrees = 90
	MaxTurnRate      = 1800 // degrees a second
	MaxKnifeCooldown = 128
)

// validate checks the rules about values. Those about the shape of the bytes are the decoder's.
func (s *Snapshot) validate() error {
	var v validator
	v.player(&s.Player)
	v.buttons(s.Motor.Buttons)
	v.pitch(s.Motor.Pitch)
	v.require(within(s.Motor.YawRate, MaxTurnRate) && within(s.Motor.PitchRate, MaxTurnRate), Rule("motor-rate"))
	v.require(!s.HasRig || s.Rig != 0, Rule("rig-zero"))
	v.position(s.Supply.Position)
	v.require(s.Supply.Radius >= 0 && s.Supply.Radius <= MaxCoordinate, Rule("supply-radius"))
	if s.HasSpectate {
		v.seat(s.Spectate.Seat)
		v.require(!s.Player.Alive && s.Spectate.Seat != s.Seat, Rule("spectate"))
		v.position(s.Spectate.Position)
		v.pitch(s.Spectate.Pitch)
	}
	for i := range s.EventCount {
		v.require(s.Events[i].ID == s.Events[0].ID+uint16(i), Rule("event-ids"))
		v.event(&s.Events[i], s.Seat)
	}
	for _, tracer := range s.TracerList() {
		v.position(tracer.Start)
		v.position(tracer.End)
	}
	for _, shot := range s.GunshotList() {
		v.require(min(shot.Position[0], shot.Position[1], shot.Position[2]) >= -32767, Rule("gunshot-position"))
		v.weapon(shot.Weapon)
	}
	v.round(&s.Round, s.HasBomb)
	if s.HasBomb {
		v.bomb(&s.Bomb)
	}
	for _, entry := range s.Roster {
		v.require(entry.Active || entry == RosterEntry{}, Rule("roster-inactive"))
		v.require(entry.Team <= Team2, Rule("team"))
	}
	v.others(s)
	return v.broken
}

func (v *validator) seat(seat uint8)      { v.require(seat < MaxSeats, Rule("seat")) }
func (v *validator) buttons(held Buttons) { v.require(held&^AllButtons == 0, Rule("buttons")) }
func (v *validator) pitch(p Pitch)        { v.require(p >= -MaxPitch && p <= MaxPitch, Rule("pitch")) }
func (v *validator) weapon(w Weapon)      { v.require(w >= Rifle && w <= Knife, Rule("weapon")) }
func (v *validator) position(p Vec3)      { v.require(vecWithin(p, MaxCoordinate), Rule("position")) }
func vecWithin(p Vec3, limit float32) bool {
	return within(p.X, limit) && within(p.Y, limit) && within(p.Z, limit)
}
func seatOrNobody(seat uint8) bool { return seat < MaxSeats || seat == NoSeat }

func (v *validator) player(p *Player) {
	v.position(p.Position)
	v.require(vecWithin(p.Velocity, MaxSpeed), Rule("velocity"))
	v.require(p.Team <= Team2, Rule("team"))
	v.weapon(p.Weapon)
	v.require(min(p.Health, p.Armor) >= 0 && max(p.Health, p.Armor) <= MaxHealth, Rule("health-armor"))
	v.require(p.Alive == (p.Health > 0), Rule("alive-health"))
	v.require(!p.Alive || p.Respawn == 0, Rule("respawn"))
	v.require(within(p.RecoilYaw, MaxRecoilDegrees) && within(p.RecoilPitch, MaxRecoilDegrees), Rule("recoil"))
	if p.Weapon == Knife {
		v.require(p.WeaponTimer <= p.KnifeCooldown && p.KnifeCooldown <= MaxKnifeCooldown, Rule("knife-timer"))
	}
}

// others checks the remotes and teammates, which between them list each other seat once at most.
func (v *validator) others(s *Snapshot) {
	listed := uint16(1) << s.Seat
	list := func(seat uint8, position Vec3) {
		v.seat(seat)
		v.require(listed>>seat&1 == 0, Rule("seat-repeated"))
		listed |= 1 << seat
		v.position(position)
	}
	for i := range s.RemoteCount {
		list(s.Remotes[i].Seat, s.Remotes[i].Position)
		v.pose(&s.Remotes[i])
	}
	for _, mate := range s.TeammateList() {
		v.require(s.Player.Alive && s.Player.Team != NoTeam, Rule("teammates-owner"))
		list(mate.Seat, mate.Position)
		entry := s.Roster[mate.Seat%MaxSeats]
		v.require(entry.Active && entry.Alive && entry.Team == s.Player.Team, Rule("teammate-roster"))
	}
}

func (v *validator) pose(p *Remote) {
	v.require(p.PitchDegrees >= -MaxPitchDegrees && p.PitchDegrees <= MaxPitchDegrees, Rule("pitch"))
	v.weapon(p.Weapon)
	v.require(p.Motion <= MotionJumpLand, Rule("motion"))
	if p.BlendStep == 0 {
		v.require(p.BlendSource == 0, Rule("blend-idle"))
	} else {
		v.require(p.BlendSource != p.Motion, Rule("blend-same"))
		v.require(p.BlendSource.Crouched() == p.Motion.Crouched(), Rule("blend-stance"))
	}
	if p.BlendStep >= FirstBrakingStep {
		wasMoving := p.BlendSource >= MotionWalk && p.BlendSource <= MotionSprint
		v.require(p.Weapon != Rifle && wasMoving && p.Motion == MotionIdle, Rule("blend-braking"))
	} else {
		v.require(p.StopPhase == 0, Rule("stop-phase"))
	}
	v.require(p.ReloadPhase == 0 || p.Weapon != Knife && p.Motion != MotionDeath, Rule("reload-phase"))
	busy := p.Motion == MotionShoot || p.Motion == MotionReload || p.Motion == MotionDeath || p.ReloadPhase != 0
	v.require(p.AttackAge == 0 || !busy, Rule("attack-age"))
}

func (v *validator) event(e *Event, ownSeat uint8) {
	v.require(e.Zone <= Limb, Rule("zone"))
	switch e.Type {
	case EventShot:
		v.weapon(e.Weapon)
		v.position(e.Position)
		if e.Other == NoSeat {
			v.require(e.Damage == 0 && e.Zone == 0 && (e.Unseen || !e.Killed), Rule("shot-miss"))
		} else {
			v.require(e.Other < MaxSeats && e.Other != ownSeat && !e.Unseen, Rule("shot-target"))
		}
	case EventKill:
		v.require(e.Victim < MaxSeats && e.Other != e.Victim && seatOrNobody(e.Other), Rule("kill-seats"))
		if e.Other == NoSeat {
			v.require(e.Zone == 0 && !e.Through && e.Weapon == NoWeapon, Rule("kill-world"))
		} else {
			v.weapon(e.Weapon)
		}
	default:
		v.require(seatOrNobody(e.Other), Rule("seat"))
	}
}

func (v *validator) round(r *Round, hasBomb bool) {
	if r.Phase == PhaseNone {
		v.require(*r == Round{} && !hasBomb, Rule("round-none"))
		return
	}
	v.require(r.Phase <= PhaseEnded, Rule("round-phase"))
	v.require(r.RoundsToWin > 0 && max(r.Score[0], r.Score[1]) <= r.RoundsToWin, Rule("round-score"))
	v.require(r.Attackers == Team1 || r.Attackers == Team2, Rule("round-attackers"))
	v.require((r.Number == 0) == (r.Phase == PhaseWarmup), Rule("round-number"))
	v.require(r.Winner <= Team2 && (r.Winner != NoTeam) == (r.Phase >= PhaseOver), Rule("round-winner"))
	v.require(max(r.Living[0], r.Living[1]) <= MaxSeats, Rule("round-living"))
}

func (v *validator) bomb(b *Bomb) {
	v.require(b.State <= BombExploded, Rule("bomb-state"))
	v.require(b.Site <= SiteB && (b.Site != NoSite) == (b.State >= BombPlanted), Rule("bomb-site"))
	v.require(b.FuseLeft == 0 || b.State == BombPlanted, Rule("bomb-fuse"))
	v.require(b.Carrier == NoSeat || b.State == BombCarried && b.Carrier < MaxSeats, Rule("bomb-carrier"))
	v.require(b.Progress <= 100, Rule("bomb-progress"))
	p := b.Position
	v.require(finite(p.X) && finite(p.Y) && finite(p.Z) && (b.State != BombCarried || p == Vec3{}),
		Rule("bomb-position"))
	previous := NoSite
	for _, site := range b.SiteList() {
		v.require(site.ID > previous && site.ID <= SiteB, Rule("site-order"))
		previous = site.ID
		for axis, low := range site.Min {
			high := site.Max[axis]
			v.require(-maxTenths <= low && low <= high && high <= maxTenths, Rule("site-box"))
		}
	}
}
