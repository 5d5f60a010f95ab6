package match

import "github.com/arenad/arenad/games"

// playBytesPerSecond is more input than playing any game takes.
const playBytesPerSecond = 4 << 10

// afford returns as much of an input as its reader may have recorded, which may be nothing.
func (c *Conn) afford(input []byte) []byte {
	if c.extra == nil || c.takePlayBytes(len(input)) || c.extra(len(input)) {
		return input
	}
	if link, ok := c.link.(games.Trimming); ok {
		input = link.Trim(input)
		if c.takePlayBytes(len(input)) {
			return input
		}
	}
	return nil
}

// takePlayBytes has no burst, which a reader could renew by connecting again.
func (c *Conn) takePlayBytes(bytes int) bool {
	r := c.run
	earned := (r.ticks - c.firstTick + 1) * (playBytesPerSecond / r.info.TickRate)
	if c.playBytes+bytes > earned {
		return false
	}
	c.playBytes += bytes
	return true
}
