package botstrikes

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/arenad/arenad/sdk/reconnect"
)

// sshFailed is the exit status of ssh itself, and not of the command that it ran.
const sshFailed = 255

// Invite asks an arena for an invitation, by ssh. address is NAME@HOST or ssh://NAME@HOST:PORT, and identity is the
// bot's private key file. The options are those of `invite`, such as "partySize", "5".
func Invite(ctx context.Context, address, identity string, options ...string) ([]byte, error) {
	if identity == "" {
		return nil, errors.New("the bot needs a key of its own: name its private key file")
	}
	// Playing marks a key as a bot's, so ssh must offer no other.
	args := []string{
		"-T", "-oStrictHostKeyChecking=accept-new", "-oConnectTimeout=10", "-i", identity,
		"-oIdentitiesOnly=yes", "-oIdentityAgent=none", "-oIdentityFile=none", "--", address, "invite", "botstrikes",
	}
	token, err := exec.CommandContext(ctx, "ssh", slices.Concat(args, options)...).Output()
	failed, ran := errors.AsType[*exec.ExitError](err)
	if !ran {
		return token, err
	}
	err = fmt.Errorf("no invitation: %s", strings.TrimSpace(string(failed.Stderr)))
	if failed.ExitCode() == sshFailed {
		return nil, reconnect.Unreachable(err)
	}
	return nil, err
}
