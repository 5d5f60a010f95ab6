package match

import "github.com/arenad/arenad/games"

// playBytesPerSecond is more input than playing any game takes.
const playBytesPerSecond = 4 << 10

// afford returns as much of an input as its reader may have recorded, which may be nothing.
func (c *Conn) afford(input []byte) []byte {
	if c.extra == nil {
		return input
	}
	if c.playBytesFit(len(input)) {
		c.playBytes += len(input)
		return input
	}
	granted := c.extra(len(input))
	if granted {
		return input
	}
	if link, ok := c.link.(games.Trimming); ok {
		input = link.Trim(input)
		if c.playBytesFit(len(input)) {
			c.playBytes += len(input)
			return input
		}
	}
	return nil
}

// playBytesFit has no burst, which a reader could renew by connecting again.
func (c *Conn) playBytesFit(bytes int) bool {
	r := c.run
	earned := (r.ticks - c.firstTick + 1) * (playBytesPerSecond / r.info.TickRate)
	return c.playBytes+bytes <= earned
}
