//go:build unix

package duel

import (
	"os/exec"
	"regexp"
	"sync"
	"syscall"
)

// simpleCommand is one program with its arguments: it has no operator outside quotes.
var simpleCommand = regexp.MustCompile(`^(\S+)(?:[^;&|\n'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")*$`)

// shell has a lone program take the shell's place, so that its exit is seen as it happened and it
// is never left an orphan.
func shell(command string) *exec.Cmd {
	if words := simpleCommand.FindStringSubmatch(command); words != nil {
		if _, err := exec.LookPath(words[1]); err == nil {
			command = "exec " + command
		}
	}
	return exec.Command("/bin/sh", "-c", command)
}

// group is a process group. Its leader is a shell that kills the group when a pipe from this
// process closes, so that even a duel that is killed outright leaves nothing behind.
type group struct {
	leader *exec.Cmd
	mu     sync.Mutex
	closed bool // after which the group's id may be another's
}

func startGroup(cmd *exec.Cmd) (*group, error) {
	g := &group{leader: shell(`trap "" TERM; read line; kill -s KILL 0`)}
	g.leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := g.leader.StdinPipe(); err != nil { // Wait closes it
		return nil, err
	}
	if err := g.leader.Start(); err != nil {
		return nil, err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.leader.Process.Pid}
	if err := cmd.Start(); err != nil {
		g.close()
		return nil, err
	}
	return g, nil
}

// interrupt asks the group to end.
func (g *group) interrupt() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.closed {
		_ = syscall.Kill(-g.leader.Process.Pid, syscall.SIGTERM) // it may have ended
	}
}

// close kills the group. Closing twice does nothing.
func (g *group) close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.closed {
		g.closed = true
		_ = syscall.Kill(-g.leader.Process.Pid, syscall.SIGKILL)
		_ = g.leader.Wait() // it reports the kill
	}
}
