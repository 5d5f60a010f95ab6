package runner

import (
	"context"
	"encoding/binary"
	"math"
	"slices"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

// wazero's WASI is used as it is, but for the three calls that have to know when a module is waiting.

type instanceKey struct{}

// Numbers from the WASI preview 1 specification.
const (
	success, badDescriptor, badAddress, invalid = 0, 8, 21, 28

	characterDevice = 2
	nonBlockingFlag = 4
	absoluteTime    = 1

	clockEvent, readEvent = 0, 1

	subscriptionBytes, eventBytes, fdstatBytes = 48, 32, 24
)

func addWASI(ctx context.Context, runtime wazero.Runtime) error {
	builder := runtime.NewHostModuleBuilder(wasi_snapshot_preview1.ModuleName)
	wasi_snapshot_preview1.NewFunctionExporter().ExportFunctions(builder)
	replace := func(name string, parameters int, call func(*instance, api.Memory, []uint64) uint64) {
		function := api.GoModuleFunc(func(ctx context.Context, caller api.Module, stack []uint64) {
			stack[0] = call(ctx.Value(instanceKey{}).(*instance), caller.Memory(), stack)
		})
		integer := []api.ValueType{api.ValueTypeI32}
		builder.NewFunctionBuilder().WithGoModuleFunction(function, slices.Repeat(integer, parameters),
			integer).Export(name)
	}
	replace("fd_fdstat_get", 2, (*instance).describeStream)
	replace("fd_fdstat_set_flags", 2, (*instance).setFlags)
	replace("poll_oneoff", 4, (*instance).poll)
	_, err := builder.Instantiate(ctx)
	return err
}

// describeStream calls each of the three a terminal, so that C's standard output is flushed at each line.
func (i *instance) describeStream(memory api.Memory, args []uint64) uint64 {
	descriptor := uint32(args[0])
	if descriptor > 2 {
		return badDescriptor
	}
	var stat [fdstatBytes]byte
	stat[0] = characterDevice
	if descriptor == 0 && i.nonBlocking {
		stat[2] = nonBlockingFlag
	}
	if !memory.Write(uint32(args[1]), stat[:]) {
		return badAddress
	}
	return success
}

func (i *instance) setFlags(_ api.Memory, args []uint64) uint64 {
	descriptor := uint32(args[0])
	if descriptor > 2 {
		return badDescriptor
	}
	if descriptor == 0 {
		i.nonBlocking = args[1]&nonBlockingFlag != 0
	}
	return success
}

// poll lets a sleep that ends within this tick take no time. A longer one ends the turn.
func (i *instance) poll(memory api.Memory, args []uint64) uint64 {
	const mostSubscriptions = 64
	count := uint32(args[2])
	if count == 0 || count > mostSubscriptions {
		return invalid
	}
	subscriptions, readable := memory.Read(uint32(args[0]), count*subscriptionBytes)
	events, writable := memory.Read(uint32(args[1]), count*eventBytes)
	if !readable || !writable {
		return badAddress
	}
	began := i.clock
	for {
		ready, soonest := i.collectEvents(subscriptions, events, began)
		switch {
		case ready > 0 && memory.WriteUint32Le(uint32(args[3]), uint32(ready)):
			return success
		case ready > 0:
			return badAddress
		case soonest < i.turnEnds:
			i.clock = soonest
		default:
			i.wait()
		}
	}
}

// collectEvents writes those that have happened, and says when the first of the timers is due.
func (i *instance) collectEvents(subscriptions, events []byte, began time.Duration) (ready int, soonest time.Duration) {
	soonest = math.MaxInt64
	for subscription := range slices.Chunk(subscriptions, subscriptionBytes) {
		kind := subscription[8]
		happened := kind != readEvent || i.unread.Len() > 0
		if kind == clockEvent {
			due := time.Duration(min(binary.LittleEndian.Uint64(subscription[24:]), math.MaxInt64/2))
			if subscription[40]&absoluteTime == 0 {
				due += began
			}
			soonest = min(soonest, due)
			happened = due <= i.clock
		}
		if happened {
			event := events[ready*eventBytes:][:eventBytes]
			clear(event)
			copy(event, subscription[:8]) // the caller's own tag
			event[10] = kind
			ready++
		}
	}
	return ready, soonest
}
