package wire

// Decode reads and validates a snapshot.
func (s *Snapshot) Decode(message []byte) error {
	*s = Snapshot{}
	r := reader{data: message}
	r.begin(TypeSnapshot)
	header := r.bits(0b1000_1111)
	s.Seat = header & 15
	s.readPlayer(&r)
	if s.HasMotor {
		s.Motor.read(&r)
	}
	if s.HasRig {
		s.Rig = le.Uint64(r.take(8))
	}
	if s.Player.Team != NoTeam {
		s.Supply = Supply{Position: r.vec3(), Radius: r.f32()}
	}
	if s.HasSpectate {
		s.Spectate.Seat, s.Spectate.Position = r.u8(), r.vec3()
		s.Spectate.Yaw, s.Spectate.Pitch = r.view()
	}
	s.readPerceived(&r)
	s.HasBomb = s.Round.read(&r)
	if s.HasBomb {
		s.Bomb.read(&r)
	}
	for i := range s.Roster {
		s.Roster[i].read(&r)
	}
	if isSet(header, 7) {
		s.TeammateCount = r.count(MaxTeammates)
		r.require(s.TeammateCount > 0, Rule("teammates-empty"))
		for i := range s.TeammateCount {
			s.Teammates[i] = Teammate{Seat: r.u8(), Position: r.vec3()}
		}
	}
	if err := r.end(); err != nil {
		return err
	}
	return s.validate()
}

func (s *Snapshot) readPlayer(r *reader) {
	p := &s.Player
	p.Tick = r.u32()
	p.CommandAck = r.u32()
	p.Position = r.vec3()
	p.Velocity = r.vec3()
	flags := r.u8()
	p.Grounded = isSet(flags, 0)
	p.Crouched = isSet(flags, 1)
	p.JumpHeld = isSet(flags, 2)
	p.Alive = isSet(flags, 3)
	p.FireHeld = isSet(flags, 4)
	s.HasMotor = isSet(flags, 5)
	p.Team = Team(flags >> 6)
	identity := r.bits(0b11_1111)
	p.Weapon = Weapon(identity & 3)
	p.AI = isSet(identity, 2)
	s.HasRig = isSet(identity, 3)
	p.Appearance, s.HasSpectate = isSet(identity, 4), isSet(identity, 5)
	p.Health = r.f32()
	p.Armor = r.f32()
	p.Rifle = r.gun()
	p.Pistol = r.gun()
	p.KnifeCooldown = r.u8()
	p.WeaponTimer = r.u8()
	p.DrawTimer = r.u8()
	p.Burst = r.u16()
	p.RecoilYaw, p.RecoilPitch = r.f32(), r.f32()
	p.Respawn = r.u16()
	p.Kills = r.u16()
	p.Deaths = r.u16()
	p.Credits = r.u16()
	p.InputDepth = r.u8()
}

func (s *Snapshot) readPerceived(r *reader) {
	s.RemoteCount = r.count(MaxRemotes)
	for i := range s.RemoteCount {
		s.Remotes[i].read(r)
	}
	s.EventCount = r.count(MaxEvents)
	for i := range s.EventCount {
		s.Events[i].read(r)
	}
	s.TracerCount = r.count(MaxTracers)
	for i := range s.TracerCount {
		s.Tracers[i] = Tracer{Start: r.vec3(), End: r.vec3()}
	}
	s.GunshotCount = r.count(MaxGunshots)
	for i := range s.GunshotCount {
		s.Gunshots[i] = Gunshot{Position: r.i16s(), Weapon: Weapon(r.u8())}
	}
}

func (r *reader) gun() Gun { return Gun{Magazine: r.u16(), Reserve: r.u16(), Cooldown: r.u8()} }

func (m *Motor) read(r *reader) {
	m.Buttons = Buttons(r.u16())
	m.Yaw, m.Pitch = r.view()
	m.YawRate, m.PitchRate = r.f32(), r.f32()
	copy(m.KeyDebt[:], r.take(NumButtons))
}

func (p *Remote) read(r *reader) {
	p.Seat = r.u8()
	p.Position = r.vec3()
	p.Yaw = Yaw(r.u16())
	p.PitchDegrees = int8(r.u8())
	pose := r.u8()
	p.Crouched = isSet(pose, 0)
	p.Motion = Motion(pose >> 1 & 15)
	p.Weapon = Weapon(pose >> 5 & 3)
	p.Appearance = isSet(pose, 7)
	p.MotionPhase = r.u8()
	blend := r.u8()
	p.Alive = isSet(blend, 0)
	p.AI = isSet(blend, 1)
	p.BlendSource = Motion(blend >> 2 & 7)
	p.BlendStep = blend >> 5
	if p.BlendSource == jumpStartCode {
		p.BlendSource = MotionJumpStart
	}
	p.ReloadPhase = r.u8()
	p.AttackAge = r.u8()
	p.StopPhase = r.u8()
}

func (e *Event) read(r *reader) {
	e.ID, e.Type = r.u16(), EventType(r.u8())
	var hit uint8
	switch e.Type {
	case EventShot:
		hit = r.bits(0b111_1111)
		e.Other = r.u8()
		e.Damage = Damage(r.u16())
		e.Position = r.vec3()
	case EventHurt:
		e.Other, e.Damage = r.u8(), Damage(r.u16())
	case EventDeath:
		e.Other = r.u8()
	case EventKill:
		e.Other, e.Victim = r.u8(), r.u8()
		hit = r.bits(0b1_1111)
	default:
		r.require(false, Rule("event-type"))
	}
	e.Zone = Zone(hit & 3)
	e.Through = isSet(hit, 2)
	e.Weapon = Weapon(hit >> 3 & 3)
	e.Unseen, e.Killed = isSet(hit, 5), isSet(hit, 6)
}

func (d *Round) read(r *reader) (hasBomb bool) {
	d.Phase = Phase(r.u8())
	d.Number = r.u8()
	d.RoundsToWin = r.u8()
	d.Score = [2]uint8{r.u8(), r.u8()}
	d.Living = [2]uint8{r.u8(), r.u8()}
	d.TicksLeft = r.u16()
	sides := r.bits(0b1_1111)
	d.Attackers, d.Winner = Team(sides&3), Team(sides>>2&3)
	return isSet(sides, 4)
}

func (b *Bomb) read(r *reader) {
	b.State = BombState(r.u8())
	b.Site = Site(r.u8())
	b.Carrier = r.u8()
	b.Progress = r.u8()
	b.FuseLeft = r.u16()
	b.Position = r.vec3()
	b.SiteCount = r.count(MaxSites)
	for i := range b.SiteCount {
		b.Sites[i] = BombSite{ID: Site(r.u8()), Min: r.i16s(), Max: r.i16s()}
	}
}

func (e *RosterEntry) read(r *reader) {
	flags := r.bits(0b11_1111)
	e.Active = isSet(flags, 0)
	e.Alive = isSet(flags, 1)
	e.Team = Team(flags >> 2 & 3)
	e.AI = isSet(flags, 4)
	e.Appearance = isSet(flags, 5)
	e.Kills = r.u8()
	e.Deaths = r.u8()
}
