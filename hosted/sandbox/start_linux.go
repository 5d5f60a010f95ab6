package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	home   = "/bot"
	nobody = 65534
)

// system is what interpreters and binaries need. What a machine lacks is passed over.
var system = []string{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"}

type running struct {
	cmd   *exec.Cmd
	proc  string // the sandbox's own /proc
	ready bool   // it is mounted
	pipes []*os.File
	ended string
}

func bubblewrap() (string, error) {
	for _, path := range []string{"/usr/bin/bwrap", "/usr/local/bin/bwrap"} { // a worker has no PATH
		if _, err := os.Stat(path); err == nil {
			return path, nil
		}
	}
	return "", errors.New("hosted programs need bubblewrap 0.8 or later, as /usr/bin/bwrap or /usr/local/bin/bwrap")
}

// Check says why no sandbox can be started, or is nil.
func Check() error {
	cmd, err := command(Config{}, "/bin/true")
	if err != nil {
		return err
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("bubblewrap cannot make a sandbox here (%w): %s", err, strings.TrimSpace(string(output)))
	}
	return nil
}

func command(config Config, last ...string) (*exec.Cmd, error) {
	path, err := bubblewrap()
	if err != nil {
		return nil, err
	}
	args := []string{
		"--unshare-all", "--unshare-user", "--disable-userns", "--die-with-parent", "--hostname", "sandbox",
		"--proc", "/proc", "--dev", "/dev",
		"--size", strconv.Itoa(scratchBytes), "--tmpfs", "/dev/shm",
		"--size", strconv.Itoa(scratchBytes), "--tmpfs", "/tmp",
		"--size", strconv.Itoa(homeBytes), "--tmpfs", home, "--chdir", home,
	}
	for _, folder := range system {
		args = append(args, "--ro-bind-try", folder, folder)
	}
	var search []string
	for _, folder := range config.Show {
		args = append(args, "--ro-bind", folder, folder)
		search = append(search, filepath.Join(folder, "bin"))
	}
	for _, hidden := range config.Hide {
		holds := func(folder string) bool { return strings.HasPrefix(hidden+"/", strings.TrimSuffix(folder, "/")+"/") }
		if slices.ContainsFunc(slices.Concat(system, config.Show), holds) {
			args = append(args, "--tmpfs", hidden, "--remount-ro", hidden)
		}
	}
	cmd := exec.Command(path, slices.Concat(args, []string{"--remount-ro", "/dev", "--remount-ro", "/"}, last)...)
	cmd.Dir = "/"
	cmd.Env = []string{
		"PATH=" + strings.Join(append(search, "/usr/local/bin", "/usr/bin", "/bin"), ":"),
		"HOME=" + home, "LANG=C.UTF-8", "PYTHONUNBUFFERED=1",
		// Otherwise these start a thread for each of the machine's cores.
		"GOMAXPROCS=1", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1",
	}
	if os.Geteuid() == 0 {
		// Root would keep its access to whatever is shown, and no limit on processes holds for it.
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return cmd, nil
}

// Start runs this program in a new sandbox, by a descriptor, so that its folder need not be shown.
func Start(config Config) (_ *Box, err error) {
	cmd, err := command(config, append([]string{"--info-fd", "4", "/proc/self/fd/3"}, config.Args...)...)
	if err != nil {
		return nil, err
	}
	self, err := os.Open("/proc/self/exe")
	if err != nil {
		return nil, err
	}
	defer self.Close()
	var pipes [3]struct{ reader, writer *os.File }
	box := &Box{running: running{cmd: cmd}}
	for i := range pipes {
		pipes[i].reader, pipes[i].writer, err = os.Pipe()
		if err != nil {
			box.Stop()
			return nil, err
		}
		box.pipes = append(box.pipes, pipes[i].reader, pipes[i].writer)
	}
	in := pipes[0]
	out := pipes[1]
	info := pipes[2]
	box.Stdin, box.Stdout = in.writer, out.reader
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = in.reader, out.writer, config.Stderr, []*os.File{self,
		info.writer}
	cmd.WaitDelay = time.Second
	err = errors.Join(cmd.Start(), in.reader.Close(), out.writer.Close(), info.writer.Close())
	var started struct {
		Init int `json:"child-pid"`
	}
	if err == nil {
		err = json.NewDecoder(info.reader).Decode(&started)
	}
	if err != nil {
		return nil, fmt.Errorf("the sandbox did not start (%s): %w", box.Stop(), err)
	}
	box.proc = fmt.Sprintf("/proc/%d/root/proc", started.Init)
	return box, nil
}

// Stop ends every process in the sandbox, and says how the first one ended. It may be called again.
func (r *running) Stop() (ending string) {
	if r.ended == "" && r.cmd.Process != nil {
		if r.Busy() {
			time.Sleep(10 * time.Millisecond) // one that is exiting keeps its own status
		}
		_ = r.cmd.Process.Kill()
		_ = r.cmd.Wait()
		r.ended = r.cmd.ProcessState.String()
	}
	for _, pipe := range r.pipes {
		_ = pipe.Close() // some are closed already
	}
	return r.ended
}
