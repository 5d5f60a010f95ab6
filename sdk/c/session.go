package main

// #include <stdlib.h>
import "C"

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/nav"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/sdk/botstrikes"
)

// session is what a handle stands for.
type session struct {
	training
	options   botstrikes.Options
	agent     *botstrikes.Agent
	gym       *botstrikes.Gym
	world     *maps.Map
	followers [wire.MaxSeats]*nav.Follower
	actions   []botstrikes.Action // scratch
	message   *C.char             // the last error or result
}

// Handles are never reused, so a stale one is an error rather than somebody else's agent.
var (
	sessions     sync.Map
	lastHandle   atomic.Uint64
	noSuchHandle = C.CString("no such handle: it was never made, or has been destroyed")
)

func register(s *session) uint64 {
	s.keep("")
	handle := lastHandle.Add(1)
	sessions.Store(handle, s)
	return handle
}

func find(handle uint64) *session {
	value, _ := sessions.Load(handle)
	s, _ := value.(*session)
	return s
}

func destroy(handle uint64) {
	if value, ok := sessions.LoadAndDelete(handle); ok {
		s := value.(*session)
		s.replace(nil, nil, nil)
		C.free(unsafe.Pointer(s.message))
	}
}

func (s *session) replace(agent *botstrikes.Agent, gym *botstrikes.Gym, world *maps.Map) {
	if s.agent != nil {
		s.agent.Close()
	}
	s.agent = agent
	s.gym = gym
	s.world = world
	s.followers = [wire.MaxSeats]*nav.Follower{}
}

func (s *session) keep(text string) *C.char {
	C.free(unsafe.Pointer(s.message))
	s.message = C.CString(text)
	return s.message
}

func (s *session) follower(seat uint8) *nav.Follower {
	follower := &s.followers[seat%wire.MaxSeats]
	if *follower == nil {
		*follower = nav.NewFollower(s.world.Mesh())
	}
	return *follower
}

// try turns a panic into an error, since it would end the caller's whole program.
func (s *session) try(work func(*session) (int, error), needs []need) (result int, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the library failed: %v", cause)
		}
	}()
	for _, unmet := range needs {
		if reason := unmet(s); reason != "" {
			return 0, errors.New(reason)
		}
	}
	return work(s)
}

// A need says why a call cannot be made, or nothing if it can.
type need func(*session) string

func unless(met bool, reason string) string {
	if met {
		return ""
	}
	return reason
}

func connected(s *session) string { return unless(s.agent != nil, "the agent is not connected") }
func started(s *session) string   { return unless(s.gym != nil, "the gym has not been reset") }
func mapped(s *session) string {
	return unless(s.world != nil, "there is no map yet: connect or reset first")
}

func given(pointers bool) need {
	return func(*session) string { return unless(pointers, "an argument is NULL") }
}
