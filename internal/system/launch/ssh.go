package launch

import (
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Most bots of a Lines game reach the ladder by running `ssh HOST play`. In a duel the ssh that they
// find on their PATH is this program, which joins them to the duel instead.

// relayVariable holds KEY@ADDRESS. The Python client reads it too, and so does without the stand-in.
const relayVariable = "ARENAD_DUEL_SEAT"

// InstallSSH puts the stand-in, which is this program's file, in a folder, and returns a PATH that starts
// with it. Where that cannot be done, bots have the placeholders.
func InstallSSH(self, dir string) (path string) {
	link := filepath.Join(dir, "ssh"+exeSuffix(self))
	if err := os.Symlink(self, link); err != nil {
		_ = os.Link(self, link)
	}
	return dir + string(os.PathListSeparator) + os.Getenv("PATH")
}

func exeSuffix(program string) string {
	if extension := filepath.Ext(program); strings.EqualFold(extension, ".exe") {
		return extension
	}
	return ""
}

// StandInForSSH returns at once, unless a bot in a duel has run this program as ssh. Then it does
// that job and exits. A program that calls InstallSSH calls this first thing in main.
func StandInForSSH() {
	key, address, inDuel := strings.Cut(os.Getenv(relayVariable), "@")
	if !inDuel || filepath.Base(os.Args[0]) != "ssh"+exeSuffix(os.Args[0]) {
		return
	}
	if err := relay(key, address); err != nil {
		fmt.Fprintln(os.Stderr, "arenad duel, standing in for ssh:", err)
		os.Exit(255) // as ssh does
	}
	os.Exit(0)
}

func relay(key, address string) error {
	if !slices.Contains(os.Args[1:], "play") {
		return fmt.Errorf("the only command in a duel is play, and the arguments are %q", os.Args[1:])
	}
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	defer conn.Close()
	// On one processor a blocking read would hold the other direction up, until the runtime's monitor noticed.
	_ = syscall.SetNonblock(syscall.Stdin, true) // as ssh does
	input := os.NewFile(uintptr(syscall.Stdin), "stdin")
	go func() {
		// A failure shows in the other direction too.
		_, _ = io.Copy(conn, io.MultiReader(strings.NewReader(`{"t":"hello","key":"`+key+`"}`+"\n"), input))
		_ = conn.(*net.TCPConn).CloseWrite()
	}()
	_, err = io.Copy(os.Stdout, conn)
	return err
}
