// Package sshhint holds the ssh commands that the arena tells people to run.
package sshhint

const (
	// MakeKey makes a bot's key.
	MakeKey = `ssh-keygen -t ed25519 -N "" -f mybot`

	// OneKey follows -i FILE. The server takes the first key that it is offered, and ssh would put the
	// agent's first, even with IdentitiesOnly if its config names one, and offer the person's default
	// keys if FILE were missing.
	OneKey = "-o IdentitiesOnly=yes -o IdentityAgent=none -o IdentityFile=none"

	// Bot starts a command that is run with a bot's key. The destination follows.
	Bot = "ssh -T -i mybot " + OneKey
)
