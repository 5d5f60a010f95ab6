package wire

// jumpStartCode stands for MotionJumpStart in the three bits of a blend's source.
const jumpStartCode = 7

// Append encodes the snapshot. With room for MaxSnapshotBytes in dst, it does not allocate.
func (s *Snapshot) Append(dst []byte) []byte {
	dst = append(dst, TypeSnapshot, s.Seat|flag(s.TeammateCount > 0, 7))
	dst = s.appendPlayer(dst)
	if s.HasMotor {
		dst = s.Motor.append(dst)
	}
	if s.HasRig {
		dst = le.AppendUint64(dst, s.Rig)
	}
	if s.Player.Team != NoTeam {
		dst = appendF32(appendVec3(dst, s.Supply.Position), s.Supply.Radius)
	}
	if s.HasSpectate {
		dst = appendVec3(append(dst, s.Spectate.Seat), s.Spectate.Position)
		dst = appendView(dst, s.Spectate.Yaw, s.Spectate.Pitch)
	}
	dst = s.appendPerceived(dst)
	dst = s.Round.append(dst, s.HasBomb)
	if s.HasBomb {
		dst = s.Bomb.append(dst)
	}
	for i := range s.Roster {
		e := &s.Roster[i]
		flags := flag(e.Active, 0) | flag(e.Alive, 1) | uint8(e.Team)<<2 | flag(e.AI, 4) | flag(e.Appearance, 5)
		dst = append(dst, flags, e.Kills, e.Deaths)
	}
	if s.TeammateCount > 0 {
		dst = append(dst, s.TeammateCount)
		for _, mate := range s.TeammateList() {
			dst = appendVec3(append(dst, mate.Seat), mate.Position)
		}
	}
	return dst
}

func (s *Snapshot) appendPlayer(dst []byte) []byte {
	p := &s.Player
	dst = le.AppendUint32(le.AppendUint32(dst, p.Tick), p.CommandAck)
	dst = appendVec3(appendVec3(dst, p.Position), p.Velocity)
	flags := flag(p.Grounded, 0) | flag(p.Crouched, 1) | flag(p.JumpHeld, 2) | flag(p.Alive, 3) |
		flag(p.FireHeld, 4) | flag(s.HasMotor, 5) | uint8(p.Team)<<6
	identity := uint8(p.Weapon) | flag(p.AI, 2) | flag(s.HasRig, 3) | flag(p.Appearance, 4) | flag(s.HasSpectate, 5)
	dst = append(dst, flags, identity)
	dst = appendF32(appendF32(dst, p.Health), p.Armor)
	dst = p.Pistol.append(p.Rifle.append(dst))
	dst = le.AppendUint16(append(dst, p.KnifeCooldown, p.WeaponTimer, p.DrawTimer), p.Burst)
	dst = appendF32(appendF32(dst, p.RecoilYaw), p.RecoilPitch)
	for _, n := range [...]uint16{p.Respawn, p.Kills, p.Deaths, p.Credits} {
		dst = le.AppendUint16(dst, n)
	}
	return append(dst, p.InputDepth)
}

func (s *Snapshot) appendPerceived(dst []byte) []byte {
	dst = append(dst, s.RemoteCount)
	for i := range s.RemoteCount {
		dst = s.Remotes[i].append(dst)
	}
	dst = append(dst, s.EventCount)
	for i := range s.EventCount {
		dst = s.Events[i].append(dst)
	}
	dst = append(dst, s.TracerCount)
	for _, tracer := range s.TracerList() {
		dst = appendVec3(appendVec3(dst, tracer.Start), tracer.End)
	}
	dst = append(dst, s.GunshotCount)
	for _, shot := range s.GunshotList() {
		dst = append(appendI16s(dst, shot.Position), uint8(shot.Weapon))
	}
	return dst
}

func (g *Gun) append(dst []byte) []byte {
	return append(le.AppendUint16(le.AppendUint16(dst, g.Magazine), g.Reserve), g.Cooldown)
}

func (m *Motor) append(dst []byte) []byte {
	dst = appendView(le.AppendUint16(dst, uint16(m.Buttons)), m.Yaw, m.Pitch)
	dst = appendF32(appendF32(dst, m.YawRate), m.PitchRate)
	return append(dst, m.KeyDebt[:]...)
}

func (p *Remote) append(dst []byte) []byte {
	dst = le.AppendUint16(appendVec3(append(dst, p.Seat), p.Position), uint16(p.Yaw))
	pose := flag(p.Crouched, 0) | uint8(p.Motion)<<1 | uint8(p.Weapon)<<5 | flag(p.Appearance, 7)
	source := uint8(p.BlendSource)
	if p.BlendSource == MotionJumpStart {
		source = jumpStartCode
	}
	blend := flag(p.Alive, 0) | flag(p.AI, 1) | source<<2 | p.BlendStep<<5
	return append(dst, uint8(p.PitchDegrees), pose, p.MotionPhase, blend, p.ReloadPhase, p.AttackAge, p.StopPhase)
}

func (e *Event) append(dst []byte) []byte {
	dst = append(le.AppendUint16(dst, e.ID), uint8(e.Type))
	hit := uint8(e.Zone) | flag(e.Through, 2) | uint8(e.Weapon)<<3
	switch e.Type {
	case EventShot:
		dst = append(dst, hit|flag(e.Unseen, 5)|flag(e.Killed, 6), e.Other)
		return appendVec3(le.AppendUint16(dst, uint16(e.Damage)), e.Position)
	case EventHurt:
		return le.AppendUint16(append(dst, e.Other), uint16(e.Damage))
	case EventDeath:
		return append(dst, e.Other)
	default:
		return append(dst, e.Other, e.Victim, hit)
	}
}

func (r *Round) append(dst []byte, hasBomb bool) []byte {
	dst = append(dst, uint8(r.Phase), r.Number, r.RoundsToWin, r.Score[0], r.Score[1], r.Living[0], r.Living[1])
	return append(le.AppendUint16(dst, r.TicksLeft), uint8(r.Attackers)|uint8(r.Winner)<<2|flag(hasBomb, 4))
}

func (b *Bomb) append(dst []byte) []byte {
	dst = le.AppendUint16(append(dst, uint8(b.State), uint8(b.Site), b.Carrier, b.Progress), b.FuseLeft)
	dst = append(appendVec3(dst, b.Position), b.SiteCount)
	for _, site := range b.SiteList() {
		dst = appendI16s(appendI16s(append(dst, uint8(site.ID)), site.Min), site.Max)
	}
	return dst
}
