package main

/*
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef ARENA_CLIENT
#define ARENA_CLIENT
typedef const char arena_const_text;
typedef const void arena_const_void;
#endif
*/
import "C"

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/features"
	"github.com/arenad/arenad/sdk/botstrikes"
	"github.com/arenad/arenad/sdk/reconnect"
	"github.com/arenad/arenad/sdk/train"
)

// with is call for a handle whose player must be of a kind.
func with[P any](handle C.uint64_t, kind string, work func(*session, P) (int, error), needs ...need) C.int {
	return call(handle, func(s *session) (int, error) {
		player, ok := s.player.(P)
		if !ok {
			return 0, errors.New("that needs " + kind)
		}
		return work(s, player)
	}, needs...)
}

const (
	anyClient     = "a client"
	messageClient = "a client of the fighter or Crewrift"
	spriteClient  = "a Crewrift client on Sprite v1"
)

// arena_client_open makes the handle a client, which turns the ladder's messages into a batch's
// observations and its actions into messages. The connection is the caller's. observation may be
// NULL. arena_text then has the spec.
//
//export arena_client_open
func arena_client_open(handle C.uint64_t, game, observation *C.arena_const_text) C.int {
	return arena_client_open_with(handle, game, observation, nil)
}

// arena_client_open_with is arena_client_open with a named set of actions, which may be NULL too.
//
//export arena_client_open_with
func arena_client_open_with(handle C.uint64_t, game, observation, actionSet *C.arena_const_text) C.int {
	return call(handle, func(s *session) (int, error) {
		task, err := train.Find(text(game), text(observation), text(actionSet))
		if err != nil {
			return 0, err
		}
		s.task, s.player = task, task.NewPlayer()
		return s.keepJSON(task.Spec)
	})
}

// arena_client_observe writes the observation of the latest tick.
//
//export arena_client_observe
func arena_client_observe(handle C.uint64_t, observation unsafe.Pointer) C.int {
	return with(handle, anyClient, func(s *session, p train.Player) (int, error) {
		p.Observe(unsafe.Slice((*byte)(observation), s.task.ObservationBytes()))
		return 0, nil
	}, given(observation != nil))
}

// arena_client_legal marks the actions that can be taken at the latest observation.
//
//export arena_client_legal
func arena_client_legal(handle C.uint64_t, legal *C.bool) C.int {
	return with(handle, anyClient, func(s *session, p train.Player) (int, error) {
		features.Legal(p, unsafe.Slice((*bool)(legal), len(s.task.Actions)))
		return 0, nil
	}, given(legal != nil))
}

// arena_client_choose takes an action, which holds until the next.
//
//export arena_client_choose
func arena_client_choose(handle C.uint64_t, action C.int64_t) C.int {
	return with(handle, anyClient, func(s *session, p train.Player) (int, error) {
		err := s.task.CheckAction(int(action))
		if err == nil {
			p.Choose(int(action))
		}
		return 0, err
	})
}

// arena_client_hear takes a message from the server.
//
//export arena_client_hear
func arena_client_hear(handle C.uint64_t, message *C.arena_const_void, size C.size_t) C.int {
	return with(handle, messageClient, func(_ *session, c train.Client) (int, error) {
		return 0, c.Hear(unsafe.Slice((*byte)(unsafe.Pointer(message)), size))
	}, given(message != nil))
}

// arena_client_reply writes the message that answers the latest tick, and returns its size. 256
// bytes are always enough.
//
//export arena_client_reply
func arena_client_reply(handle C.uint64_t, message unsafe.Pointer, room C.size_t) C.int {
	return with(handle, messageClient, func(s *session, c train.Client) (int, error) {
		s.reply = c.Reply(s.reply[:0])
		if len(s.reply) > int(room) {
			return 0, fmt.Errorf("the reply has %d bytes, and there is room for %d", len(s.reply), room)
		}
		return copy(unsafe.Slice((*byte)(message), room), s.reply), nil
	}, given(message != nil))
}

func withAgent(handle, agent C.uint64_t, work func(train.Shooter, *botstrikes.Agent) error) C.int {
	return with(handle, "a BotStrikes client", func(_ *session, p train.Shooter) (int, error) {
		holder := find(uint64(agent))
		if holder == nil || holder.agent == nil {
			return 0, errors.New("the agent is not connected")
		}
		return 0, work(p, holder.agent)
	})
}

// arena_client_hear_agent is arena_client_hear for BotStrikes, after bs_agent_observe.
//
//export arena_client_hear_agent
func arena_client_hear_agent(handle, agent C.uint64_t) C.int {
	return withAgent(handle, agent, func(p train.Shooter, a *botstrikes.Agent) error {
		p.Hear(a.Snapshot(), a.Map())
		return nil
	})
}

// arena_client_reply_agent is arena_client_reply for BotStrikes, in place of bs_agent_act.
//
//export arena_client_reply_agent
func arena_client_reply_agent(handle, agent C.uint64_t) C.int {
	return withAgent(handle, agent, func(p train.Shooter, a *botstrikes.Agent) error { return a.Act(p.Action()) })
}

// arena_crew_mask is the buttons of a Crewrift action, or BS_ERROR if there is no such action.
//
//export arena_crew_mask
func arena_crew_mask(action C.int64_t) C.int {
	if action < 0 || int(action) >= train.CrewActions {
		return -1
	}
	return C.int(train.CrewMask(int(action)))
}

// arena_crew_action is the Crewrift action nearest to a mask.
//
//export arena_crew_action
func arena_crew_action(mask C.uint8_t) C.int { return C.int(train.CrewAction(rules.Buttons(mask))) }

// arena_crew_press holds any mask, in place of an action.
//
//export arena_crew_press
func arena_crew_press(handle C.uint64_t, mask C.uint8_t) C.int {
	return with(handle, "a Crewrift client", func(_ *session, c interface{ Press(rules.Buttons) }) (int, error) {
		c.Press(rules.Buttons(mask))
		return 0, nil
	})
}

// arena_crew_pursue sets a goal, such as "do task 7", in place of an action.
//
//export arena_crew_pursue
func arena_crew_pursue(handle C.uint64_t, goal *C.arena_const_text) C.int {
	return with(handle, spriteClient, func(_ *session, c *train.CrewClient) (int, error) {
		return 0, c.Pursue(text(goal))
	})
}

// arena_crew_report leaves what the seat knows in arena_text: an object, or with prose set a string.
//
//export arena_crew_report
func arena_crew_report(handle C.uint64_t, prose C.int) C.int {
	return with(handle, spriteClient, func(s *session, c *train.CrewClient) (int, error) {
		if prose != 0 {
			return s.keepJSON(c.Report().String())
		}
		return s.keepJSON(c.Report())
	})
}

// arena_crew_objects leaves the scene in arena_text: for each object its id, label, x, y, width and height.
//
//export arena_crew_objects
func arena_crew_objects(handle C.uint64_t) C.int {
	return with(handle, spriteClient, func(s *session, c *train.CrewClient) (int, error) {
		rows := [][]any{}
		for _, o := range c.Screen.Scene().Objects {
			rows = append(rows, []any{o.ID, o.Sprite.Label(), o.X, o.Y, o.Sprite.Bounds().Dx(), o.Sprite.Bounds().Dy()})
		}
		return s.keepJSON(rows)
	})
}

// arena_agent_ending says why a BotStrikes agent's connection has ended: 1 if it was lost or the server is stopping,
// so that a new invitation may help; 2 if another connection has the seat; and otherwise 0.
//
//export arena_agent_ending
func arena_agent_ending(agent C.uint64_t) C.int {
	return call(agent, func(s *session) (int, error) {
		switch ended := s.agent.Ended(); {
		case errors.Is(ended, reconnect.ErrLost):
			return 1, nil
		case errors.Is(ended, botstrikes.ErrReplaced):
			return 2, nil
		}
		return 0, nil
	}, connected)
}
