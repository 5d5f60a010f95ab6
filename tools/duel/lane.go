package duel

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
)

// laneVariable marks a process as a lane.
const laneVariable = "ARENAD_DUEL_LANE"

// A lane is a copy of this process that plays one game at a time, and shares some processors with that game's
// programs and with no other lane. A tick of lockstep is mostly wake-ups, which cost far more across processors.
//
// It reads the game's options and then numbers of games. It answers each with a laneReply.
type lane struct {
	cmd     *exec.Cmd
	input   io.Closer // closing it stops the lane
	orders  *gob.Encoder
	replies *gob.Decoder
}

type laneReply struct {
	Game  *played
	Error string
}

// openLanes starts a lane on each set of processors.
func (d *duel) openLanes(ctx context.Context, sets [][]int) (_ venue, err error) {
	var lanes []*lane
	free := make(chan *lane, len(sets))
	closeAll := func() {
		var exits sync.WaitGroup
		for _, l := range lanes {
			exits.Go(l.close)
		}
		exits.Wait()
	}
	defer func() {
		if err != nil {
			closeAll()
		}
	}()
	for _, processors := range sets {
		l, err := startLane(d.LaneCommand, processors)
		if err != nil {
			return venue{}, err
		}
		lanes = append(lanes, l)
		free <- l
	}
	failures := make([]error, len(lanes))
	var starts sync.WaitGroup
	for i, l := range lanes {
		starts.Go(func() { _, failures[i] = l.ask(ctx, d.Options) })
	}
	starts.Wait()
	play := func(ctx context.Context, number int) (*played, error) {
		l := <-free
		defer func() { free <- l }()
		return l.ask(ctx, number)
	}
	return venue{play, closeAll}, cmp.Or(failures...)
}

func startLane(command []string, processors []int) (*lane, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = append(os.Environ(), laneVariable+"=1")
	cmd.Stderr = os.Stderr
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return nil, err
	}
	if err := startOn(cmd, processors); err != nil {
		return nil, fmt.Errorf("starting a process for the games: %w", err)
	}
	return &lane{cmd: cmd, input: input, orders: gob.NewEncoder(input), replies: gob.NewDecoder(output)}, nil
}

// ask stops the lane and returns nothing if ctx ends first.
func (l *lane) ask(ctx context.Context, order any) (*played, error) {
	defer context.AfterFunc(ctx, func() { _ = l.input.Close() })()
	var reply laneReply
	err := l.orders.Encode(order)
	if err == nil {
		err = l.replies.Decode(&reply)
	}
	switch {
	case ctx.Err() != nil:
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("the process that plays the games has failed: %w", err)
	case reply.Error != "":
		return nil, errors.New(reply.Error)
	}
	return reply.Game, nil
}

// close returns once the lane's programs have gone.
func (l *lane) close() {
	_ = l.input.Close()
	_ = l.cmd.Wait() // a failure has shown in ask
}

// IsLane reports whether a duel started this process with its Config.LaneCommand.
func IsLane() bool { return os.Getenv(laneVariable) != "" }

// ServeLane plays games for the duel that started this process, until that duel ends. The config must be the
// duel's own, but for Options, which may have come from a pipe and are therefore sent.
func ServeLane(ctx context.Context, config Config) error {
	if err := os.Unsetenv(laneVariable); err != nil { // a program may run a duel of its own
		return err
	}
	orders, replies := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	if err := orders.Decode(&config.Options); err != nil {
		return nil // the duel has ended already
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	numbers := make(chan int, 1)
	go func() {
		defer close(numbers)
		defer stop()
		for number := 0; orders.Decode(&number) == nil; {
			numbers <- number
		}
	}()

	config.Parallel = 1
	here, err := newDuel(config).openHere(ctx)
	reply(replies, nil, err)
	if err != nil {
		return nil
	}
	defer here.close()
	for number := range numbers {
		game, err := here.play(ctx, number)
		if ctx.Err() != nil {
			break
		}
		reply(replies, game, err)
	}
	return nil
}

func reply(replies *gob.Encoder, game *played, err error) {
	answer := laneReply{Game: game}
	if err != nil {
		answer.Error = err.Error()
	}
	_ = replies.Encode(answer) // if the duel has gone, its orders end too
}
