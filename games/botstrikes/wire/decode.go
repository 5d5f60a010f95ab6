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
	if s.HasBomb = s.Round.read(&r); s.HasBomb {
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
	p.Tick, p.CommandAck, p.Position, p.Velocity = r.u32(), r.u32(), r.vec3(), r.vec3()
	flags := r.u8()
	p.Grounded, p.Crouched, p.JumpHeld, p.Alive = isSet(flags, 0), isSet(flags, 1), isSet(flags, 2), isSet(flags, 3)
	p.FireHeld, s.HasMotor, p.Team = isSet(flags, 4), isSet(flags, 5), Team(flags>>6)
	identity := r.bits(0b11_1111)
	p.Weapon, p.AI, s.HasRig = Weapon(identity&3), isSet(identity, 2), isSet(identity, 3)
	p.Appearance, s.HasSpectate = isSet(identity, 4), isSet(identity, 5)
	p.Health, p.Armor, p.Rifle, p.Pistol = r.f32(), r.f32(), r.gun(), r.gun()
	p.KnifeCooldown, p.WeaponTimer, p.DrawTimer, p.Burst = r.u8(), r.u8(), r.u8(), r.u16()
	p.RecoilYaw, p.RecoilPitch = r.f32(), r.f32()
	p.Respawn, p.Kills, p.Deaths, p.Credits, p.InputDepth = r.u16(), r.u16(), r.u16(), r.u16(), r.u8()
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
	p.Seat, p.Position, p.Yaw, p.PitchDegrees = r.u8(), r.vec3(), Yaw(r.u16()), int8(r.u8())
	pose := r.u8()
	p.Crouched, p.Motion, p.Weapon, p.Appearance = isSet(pose, 0), Motion(pose>>1&15), Weapon(pose>>5&3), isSet(pose, 7)
	p.MotionPhase = r.u8()
	blend := r.u8()
	p.Alive, p.AI, p.BlendSource, p.BlendStep = isSet(blend, 0), isSet(blend, 1), Motion(blend>>2&7), blend>>5
	if p.BlendSource == jumpStartCode {
		p.BlendSource = MotionJumpStart
	}
	p.ReloadPhase, p.AttackAge, p.StopPhase = r.u8(), r.u8(), r.u8()
}

func (e *Event) read(r *reader) {
	e.ID, e.Type = r.u16(), EventType(r.u8())
	var hit uint8
	switch e.Type {
	case EventShot:
		hit = r.bits(0b111_1111)
		e.Other, e.Damage, e.Position = r.u8(), Damage(r.u16()), r.vec3()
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
	e.Zone, e.Through, e.Weapon = Zone(hit&3), isSet(hit, 2), Weapon(hit>>3&3)
	e.Unseen, e.Killed = isSet(hit, 5), isSet(hit, 6)
}

func (d *Round) read(r *reader) (hasBomb bool) {
	d.Phase, d.Number, d.RoundsToWin = Phase(r.u8()), r.u8(), r.u8()
	d.Score, d.Living, d.TicksLeft = [2]uint8{r.u8(), r.u8()}, [2]uint8{r.u8(), r.u8()}, r.u16()
	sides := r.bits(0b1_1111)
	d.Attackers, d.Winner = Team(sides&3), Team(sides>>2&3)
	return isSet(sides, 4)
}

func (b *Bomb) read(r *reader) {
	b.State, b.Site, b.Carrier, b.Progress = BombState(r.u8()), Site(r.u8()), r.u8(), r.u8()
	b.FuseLeft, b.Position, b.SiteCount = r.u16(), r.vec3(), r.count(MaxSites)
	for i := range b.SiteCount {
		b.Sites[i] = BombSite{ID: Site(r.u8()), Min: r.i16s(), Max: r.i16s()}
	}
}

func (e *RosterEntry) read(r *reader) {
	flags := r.bits(0b11_1111)
	e.Active, e.Alive, e.Team = isSet(flags, 0), isSet(flags, 1), Team(flags>>2&3)
	e.AI, e.Appearance, e.Kills, e.Deaths = isSet(flags, 4), isSet(flags, 5), r.u8(), r.u8()
}
