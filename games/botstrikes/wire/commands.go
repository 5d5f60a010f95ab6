package wire

// Limits of a packet of commands.
const (
	MaxCommands   = 4
	UsualCommands = 3 // a client repeats its newest three, which stays within MaxUpBytesPerSecond
)

// CommandBytes is the length of an encoded UserCmd.
const CommandBytes = 14

// UserCmd is the input for one tick.
type UserCmd struct {
	Sequence     uint32  // one more for each command
	Buttons      Buttons // keys being held, not presses
	Yaw          Yaw     // the wanted view
	Pitch        Pitch
	Weapon       Weapon
	ViewFraction uint8  // 1/256 of a tick past ViewTick
	ViewTick     uint16 // low 16 bits of the tick that the client was looking at
}

// Commands is the packet that a client sends on each tick.
type Commands struct {
	SnapshotAck uint32 // tick of the newest snapshot decoded, or 0
	Count       uint8
	Cmds        [MaxCommands]UserCmd // oldest first
}

// List is the commands in the packet.
func (c *Commands) List() []UserCmd { return c.Cmds[:c.Count] }

// Push adds the next command and forgets those older than the newest UsualCommands.
func (c *Commands) Push(cmd UserCmd) {
	kept := c.Cmds[max(c.Count, UsualCommands-1)-(UsualCommands-1) : c.Count]
	c.Count = uint8(copy(c.Cmds[:], kept)) + 1
	c.Cmds[c.Count-1] = cmd
}

// Append encodes the packet.
func (c *Commands) Append(dst []byte) []byte {
	dst = le.AppendUint32(append(dst, TypeCommands, c.Count), c.SnapshotAck)
	for i := range c.Count {
		dst = c.Cmds[i].Append(dst)
	}
	return dst
}

// Decode reads and validates a packet.
func (c *Commands) Decode(message []byte) error {
	r := reader{data: message}
	r.begin(TypeCommands)
	count := r.u8()
	r.require(count >= 1 && count <= MaxCommands, Rule("command-count"))
	*c = Commands{Count: min(count, MaxCommands), SnapshotAck: r.u32()}
	for i := range c.Count {
		c.Cmds[i].read(&r)
		r.require(c.Cmds[i].Sequence == c.Cmds[0].Sequence+uint32(i), Rule("command-sequence"))
	}
	return r.end()
}

// Append encodes the 14-byte record.
func (c *UserCmd) Append(dst []byte) []byte {
	dst = le.AppendUint32(dst, c.Sequence)
	dst = le.AppendUint16(dst, uint16(c.Buttons))
	dst = appendView(dst, c.Yaw, c.Pitch)
	return le.AppendUint16(append(dst, uint8(c.Weapon), c.ViewFraction), c.ViewTick)
}

// Decode reads and validates one record on its own.
func (c *UserCmd) Decode(record []byte) error {
	r := reader{data: record}
	c.read(&r)
	return r.end()
}

func (c *UserCmd) read(r *reader) {
	record := r.take(CommandBytes) // at once, since a match reads one for each seat on each tick
	c.Sequence = le.Uint32(record)
	c.Buttons = Buttons(le.Uint16(record[4:]))
	c.Yaw = Yaw(le.Uint16(record[6:]))
	c.Pitch = Pitch(le.Uint16(record[8:]))
	c.Weapon = Weapon(record[10])
	c.ViewFraction = record[11]
	c.ViewTick = le.Uint16(record[12:])
	r.buttons(c.Buttons)
	r.pitch(c.Pitch)
	r.require(c.Weapon <= Knife, Rule("weapon"))
}
