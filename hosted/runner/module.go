package runner

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"github.com/tetratelabs/wazero"
	wasmsys "github.com/tetratelabs/wazero/experimental/sys"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"github.com/tetratelabs/wazero/sys"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/transport/stdio"
)

var wasmRuntime = sync.OnceValues(func() (wazero.Runtime, error) {
	const pageBytes = 64 << 10
	ctx := context.Background()
	runtime := wazero.NewRuntimeWithConfig(ctx,
		wazero.NewRuntimeConfig().WithMemoryLimitPages(maxModuleBytes/pageBytes))
	return runtime, addWASI(ctx, runtime)
})

type module struct {
	code wazero.CompiledModule
	// isGo is set for Go's own compiler, whose goroutines all stand still during a read that blocks.
	isGo bool
}

func compileModule(file []byte) (compiled, error) {
	runtime, err := wasmRuntime()
	if err != nil {
		return nil, err
	}
	code, err := runtime.CompileModule(context.Background(), file)
	if err != nil {
		return nil, fmt.Errorf("it is not a WASI preview 1 module of at most %d MB of memory: %w",
			maxModuleBytes>>20, err)
	}
	for _, imported := range code.ImportedFunctions() {
		if from, name, _ := imported.Import(); from != wasi_snapshot_preview1.ModuleName {
			return nil, fmt.Errorf("it imports %.60q from %.60q, and only WASI preview 1 is there", name, from)
		}
	}
	if code.ExportedFunctions()["_start"] == nil {
		return nil, errors.New("it exports no _start: build it as a WASI command")
	}
	return &module{code: code, isGo: bytes.Contains(file, []byte("Go cmd/compile"))}, nil
}

func (*module) describe() (string, []string) { return "a module", nil }

func (m *module) sit(s *seat) (mind, error) {
	i := &instance{nonBlocking: m.isGo, period: s.match.period()}
	seed := sha256.Sum256(fmt.Append(nil, s.number, s.match.Setup.Seed)) // the match's own is a secret
	const resolution = sys.ClockResolution(clockStep)
	config := wazero.NewModuleConfig().WithName("").WithArgs("bot").
		WithStdin(i).WithStdout(i).WithStderr(&s.log).
		WithNanotime(i.nanotime, resolution).WithWalltime(i.walltime, resolution).
		WithRandSource(rand.NewChaCha8(seed))
	if played := s.match.Setup.Map; played != nil && s.match.info.Wire == games.Datagrams {
		config = config.WithEnv(stdio.MapVariable, string(played.Data))
	}
	i.resume, i.stop = iter.Pull(func(yield func(struct{}) bool) {
		i.yield = yield
		i.ending = m.run(i, config)
	})
	return newStreamMind(s, i, "")
}

// run returns when the module has ended, with how it did.
func (m *module) run(i *instance, config wazero.ModuleConfig) error {
	runtime, _ := wasmRuntime() // it has compiled the module
	ctx := context.WithValue(context.Background(), instanceKey{}, i)
	ended, err := runtime.InstantiateModule(ctx, m.code, config)
	if ended != nil {
		_ = ended.Close(ctx)
	}
	if exit, exited := errors.AsType[*sys.ExitError](err); exited {
		return fmt.Errorf("it exited with status %d", exit.ExitCode())
	}
	if err == nil {
		return errors.New("it exited with status 0")
	}
	_, cause, _ := strings.Cut(err.Error(), "failed: ")
	return fmt.Errorf("it crashed: %s", cmp.Or(cause, err.Error()))
}

// instance is a running module. It is a coroutine, which hands back to the table when it has nothing to read.
type instance struct {
	resume func() (struct{}, bool)
	stop   func()
	yield  func(struct{}) bool
	ending error

	unread      bytes.Buffer
	written     []byte
	nonBlocking bool

	// Its clock keeps to the ticks, and creeps on with each reading.
	period, clock, turnEnds time.Duration
}

const clockStep = time.Microsecond

func (i *instance) send(data []byte) { i.unread.Write(data) }

func (i *instance) await(now time.Duration) (written []byte, idle bool, err error) {
	if i.unread.Len() > maxUnreadBytes {
		return nil, true, errNotReading
	}
	i.written = i.written[:0]
	i.clock, i.turnEnds = max(i.clock, now), now+i.period
	i.resume()
	return i.written, true, i.ending
}

func (*instance) pause(time.Duration) {}

func (i *instance) close() { i.stop() }

// wait ends the module's turn.
func (i *instance) wait() {
	if !i.yield(struct{}{}) {
		panic(sys.NewExitError(0)) // as proc_exit does
	}
}

// Read is the module's standard input.
func (i *instance) Read(dst []byte) (int, error) {
	for i.unread.Len() == 0 {
		if i.nonBlocking {
			return 0, wasmsys.EAGAIN
		}
		i.wait()
	}
	return i.unread.Read(dst)
}

// Write is the module's standard output.
func (i *instance) Write(data []byte) (int, error) {
	i.written = append(i.written, data[:min(len(data), maxTurnBytes+1)]...)
	if len(i.written) > maxTurnBytes {
		i.wait() // for the last time
	}
	return len(data), nil
}

func (i *instance) nanotime() int64 {
	i.clock += clockStep
	return int64(i.clock)
}

func (i *instance) walltime() (seconds int64, nanoseconds int32) {
	const start = 946684800 // 2000
	now := i.nanotime()
	return start + now/1e9, int32(now % 1e9)
}
