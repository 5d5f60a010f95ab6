package main

/*
#include <stddef.h>
#include <stdint.h>

#ifndef BS_ERROR
// Results below 0. After BS_ERROR, bs_error says why.
#define BS_ERROR (-1)
#define BS_CLOSED (-2) // the server closed the connection, or the gym's match is over

// An agent or a gym. One thread at a time may use each.
typedef uint64_t bs_handle;

// What a bot wants for one tick. A key is held while its field is not 0.
typedef struct bs_action {
	float forward; // forward above 0.25, back below -0.25
	float right;   // right above 0.25, left below -0.25
	float yaw;     // the wanted view, in degrees; yaw 0 faces +x and 90 faces +z
	float pitch;   // up is positive
	int32_t jump, crouch, walk, fire, reload, use;
	int32_t weapon; // a bs_weapon; 0 keeps the current one
} bs_action;

// These have the layout of the Go structs that they were generated from.
struct bs_observation;
struct bs_vec;
typedef const struct bs_observation bs_const_observation;
typedef const struct bs_vec bs_const_vec;
typedef const bs_action bs_const_action;
typedef const char bs_const_char;
typedef const void bs_const_void;
#endif
*/
import "C"

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unsafe"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/nav"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/sdk/botstrikes"
)

// bs_agent_create makes an agent. map is a .bsm file or a built-in name; NULL takes the server's.
//
//export bs_agent_create
func bs_agent_create(mapName *C.bs_const_char) C.bs_handle {
	return C.bs_handle(register(&session{options: botstrikes.Options{Map: text(mapName)}}))
}

// bs_agent_connect joins the server that issued a token, and blocks until it is in or has failed.
// It may be called again with a new token, to resume the seat.
//
//export bs_agent_connect
func bs_agent_connect(handle C.bs_handle, token *C.bs_const_void, size C.size_t) C.int {
	return call(handle, func(s *session) (int, error) {
		agent, err := botstrikes.Connect(context.Background(),
			unsafe.Slice((*byte)(unsafe.Pointer(token)), size), s.options)
		if err == nil {
			s.replace(agent, nil, agent.Map())
		}
		return 0, err
	})
}

// bs_agent_observe waits up to timeout_ms for a snapshot. It returns 1 and fills the observation,
// or 0 if none has come.
//
//export bs_agent_observe
func bs_agent_observe(handle C.bs_handle, timeout_ms C.int, observation *C.struct_bs_observation) C.int {
	return call(handle, func(s *session) (int, error) {
		seen, err := s.agent.Poll(time.Duration(timeout_ms) * time.Millisecond)
		if seen == nil {
			return 0, err
		}
		*(*botstrikes.Observation)(unsafe.Pointer(observation)) = *seen
		return 1, nil
	}, connected, given(observation != nil))
}

// bs_agent_act answers the latest observation. Only the first answer to each is sent.
//
//export bs_agent_act
func bs_agent_act(handle C.bs_handle, action *C.bs_const_action) C.int {
	return call(handle, func(s *session) (int, error) { return 0, s.agent.Act(readAction(action)) }, connected,
		given(action != nil))
}

// bs_agent_say sends 1 to 120 bytes of UTF-8 to a bs_scope.
//
//export bs_agent_say
func bs_agent_say(handle C.bs_handle, scope C.uint8_t, line *C.bs_const_char) C.int {
	return call(handle, func(s *session) (int, error) { return 0, s.agent.Say(wire.Scope(scope), text(line)) },
		connected)
}

// bs_agent_destroy disconnects and frees an agent.
//
//export bs_agent_destroy
func bs_agent_destroy(handle C.bs_handle) { destroy(uint64(handle)) }

// bs_gym_create makes a gym, which has no match until it is reset.
//
//export bs_gym_create
func bs_gym_create() C.bs_handle { return C.bs_handle(register(&session{})) }

// bs_gym_reset starts a match and returns its number of seats. setup is the JSON of `arenad gym
// botstrikes`. house gives seats to house bots, such as ",easy,,hard" for seats 1 and 3. Either may
// be NULL.
//
//export bs_gym_reset
func bs_gym_reset(handle C.bs_handle, seed C.int64_t, setup, house *C.bs_const_char) C.int {
	return call(handle, func(s *session) (int, error) {
		gym, err := botstrikes.NewGym(int64(seed), text(setup), strings.Split(text(house), ",")...)
		if err != nil {
			return 0, err
		}
		s.replace(nil, gym, gym.Map())
		return gym.Seats(), nil
	})
}

// bs_gym_observe fills in an observation and a reward for each seat. rewards may be NULL.
//
//export bs_gym_observe
func bs_gym_observe(handle C.bs_handle, observations *C.struct_bs_observation, rewards *C.float) C.int {
	return call(handle, func(s *session) (int, error) {
		seats := s.gym.Seats()
		for seat := range seats {
			unsafe.Slice((*botstrikes.Observation)(unsafe.Pointer(observations)),
				seats)[seat] = *s.gym.Observation(seat)
			if rewards != nil {
				unsafe.Slice(rewards, seats)[seat] = C.float(s.gym.Reward(seat))
			}
		}
		return 0, nil
	}, started, given(observations != nil))
}

// bs_gym_step runs one tick with an action for each seat. It returns 1 if that ended the match,
// and otherwise 0.
//
//export bs_gym_step
func bs_gym_step(handle C.bs_handle, actions *C.bs_const_action) C.int {
	return call(handle, func(s *session) (int, error) {
		s.actions = s.actions[:0]
		for seat := range s.gym.Seats() {
			s.actions = append(s.actions, readAction(&unsafe.Slice(actions, seat+1)[seat]))
		}
		err := s.gym.Step(s.actions)
		return truth(s.gym.Done()), err
	}, started, given(actions != nil))
}

// bs_gym_say sends a line of chat from a seat, to be heard after the next step.
//
//export bs_gym_say
func bs_gym_say(handle C.bs_handle, seat C.int, scope C.uint8_t, line *C.bs_const_char) C.int {
	return call(handle, func(s *session) (int, error) { return 0, s.gym.Say(int(seat), wire.Scope(scope), text(line)) },
		started)
}

// bs_gym_result describes the match so far as JSON, or returns NULL. The text lasts until the next
// call with this handle.
//
//export bs_gym_result
func bs_gym_result(handle C.bs_handle) (result *C.bs_const_char) {
	call(handle, func(s *session) (int, error) {
		encoded, err := json.Marshal(s.gym.Result())
		result = s.keep(string(encoded))
		return 0, err
	}, started)
	return result
}

// bs_gym_destroy frees a gym.
//
//export bs_gym_destroy
func bs_gym_destroy(handle C.bs_handle) { destroy(uint64(handle)) }

// bs_error says why the last call with a handle failed. The text lasts until the next call with it.
//
//export bs_error
func bs_error(handle C.bs_handle) *C.bs_const_char {
	if s := find(uint64(handle)); s != nil {
		return s.message
	}
	return noSuchHandle
}

// bs_map_steer is called once a tick to walk the observation's seat to a goal. It sets the action's
// movement keys, which hold whichever way the player faces, and turns its view along the path.
// It returns a bs_progress.
//
//export bs_map_steer
func bs_map_steer(
	handle C.bs_handle, observation *C.bs_const_observation, goal *C.bs_const_vec, action *C.bs_action,
) C.int {
	return call(handle, func(s *session) (int, error) {
		o := (*botstrikes.Observation)(unsafe.Pointer(observation))
		steering := s.follower(o.Seat).Steer(&o.Player, o.Yaw, readVec(goal))
		action.forward, action.right = axis(steering.Keys, wire.Forward, wire.Back), axis(steering.Keys,
			wire.Right, wire.Left)
		action.jump = C.int32_t(truth(steering.Keys&wire.Jump != 0))
		action.crouch = C.int32_t(truth(steering.Keys&wire.Crouch != 0))
		action.walk = C.int32_t(truth(steering.Keys&wire.Walk != 0))
		yaw := o.Yaw
		if steering.Progress == nav.Moving {
			yaw, _ = steering.Look.Sub(o.Player.Position).Angles()
		}
		action.yaw = C.float(yaw)
		action.pitch = 0
		return int(steering.Progress), nil
	}, mapped, given(observation != nil && goal != nil && action != nil))
}

// bs_map_path returns how many corners a short path between two points has, or 0 if there is none,
// and writes as many as there is room for.
//
//export bs_map_path
func bs_map_path(handle C.bs_handle, from, to *C.bs_const_vec, corners *C.struct_bs_vec, room C.size_t) C.int {
	return call(handle, func(s *session) (int, error) {
		path, found := s.follower(0).Finder.Find(nil, readVec(from), readVec(to))
		if !found {
			return 0, nil
		}
		out := unsafe.Slice((*geom.Vec)(unsafe.Pointer(corners)), room)
		for i := range min(len(out), len(path)) {
			out[i] = path[i].Position
		}
		return len(path), nil
	}, mapped, given(from != nil && to != nil))
}

// bs_map_visible returns 1 if no wall stands between two points, and otherwise 0.
//
//export bs_map_visible
func bs_map_visible(handle C.bs_handle, from, to *C.bs_const_vec) C.int {
	return call(handle, func(s *session) (int, error) {
		return truth(s.world.Visible(readVec(from), readVec(to))), nil
	}, mapped, given(from != nil && to != nil))
}

// bs_map_point finds one of the map's named points.
//
//export bs_map_point
func bs_map_point(handle C.bs_handle, name *C.bs_const_char, position *C.struct_bs_vec) C.int {
	return call(handle, func(s *session) (int, error) {
		point, found := s.world.Point(text(name))
		if !found {
			var names []string
			for _, known := range s.world.Points {
				names = append(names, known.Name)
			}
			return 0, fmt.Errorf("the map has no point %q; it has %s", text(name), strings.Join(names, ", "))
		}
		*(*geom.Vec)(unsafe.Pointer(position)) = point.Position
		return 0, nil
	}, mapped, given(position != nil))
}

// call runs work on a handle's session if every need is met, and turns its error into a result.
func call(handle C.bs_handle, work func(*session) (int, error), needs ...need) C.int {
	s := find(uint64(handle))
	if s == nil {
		return C.BS_ERROR
	}
	result, err := s.try(work, needs)
	if err == nil {
		return C.int(result)
	}
	s.keep(err.Error())
	if errors.Is(err, botstrikes.ErrClosed) || errors.Is(err, botstrikes.ErrOver) {
		return C.BS_CLOSED
	}
	return C.BS_ERROR
}

func readAction(a *C.bs_const_action) botstrikes.Action {
	const deadZone = 0.25
	action := botstrikes.Action{
		Yaw: float32(a.yaw), Pitch: float32(a.pitch), Weapon: wire.Weapon(min(uint32(a.weapon), 255)),
	}
	for bit, held := range [wire.NumButtons]bool{
		a.forward > deadZone, a.forward < -deadZone, a.right < -deadZone, a.right > deadZone,
		a.jump != 0, a.crouch != 0, a.walk != 0, a.fire != 0, a.reload != 0, a.use != 0,
	} {
		action.Keys |= wire.Buttons(truth(held)) << bit
	}
	return action
}

func axis(keys, plus, minus wire.Buttons) C.float {
	return C.float(truth(keys&plus != 0) - truth(keys&minus != 0))
}

func truth(set bool) int {
	if set {
		return 1
	}
	return 0
}

func readVec(v *C.bs_const_vec) geom.Vec { return *(*geom.Vec)(unsafe.Pointer(v)) }

func text(s *C.bs_const_char) string { return C.GoString(s) }
