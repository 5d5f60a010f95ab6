package main

/*
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef ARENA_TRAINING
#define ARENA_TRAINING
// Where a batch writes. All but dones have a row for each of the caller's seats in each match.
typedef struct arena_buffers {
	void *observations;
	float *rewards;
	int8_t *outcomes; // +1 for a win and -1 for a loss, where the match is done
	bool *dones;      // by match
} arena_buffers;
typedef const arena_buffers arena_const_buffers;
typedef const char arena_const_char;
typedef const int64_t arena_const_int64;
#endif
*/
import "C"

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"github.com/arenad/arenad/internal/input/jsonfield"
	"github.com/arenad/arenad/sdk/train"
)

// training is the part of a session that the arena_ functions use.
type training struct {
	task   *train.Task
	batch  *train.Batch
	state  *train.State
	player train.Player
	reply  []byte // scratch
}

func batched(s *session) string { return unless(s.batch != nil, "the handle has no batch") }

// arena_create makes a handle, for a batch, a saved state or a client of any game.
//
//export arena_create
func arena_create() C.uint64_t { return C.uint64_t(register(&session{})) }

// arena_destroy frees a handle.
//
//export arena_destroy
func arena_destroy(handle C.uint64_t) { destroy(uint64(handle)) }

// arena_text is the JSON from the last call with a handle. It lasts until the next call with it.
//
//export arena_text
func arena_text(handle C.uint64_t) *C.arena_const_char { return bs_error(handle) }

func (s *session) keepJSON(value any) (int, error) {
	encoded, err := json.Marshal(value)
	s.keep(string(encoded))
	return 0, err
}

// arena_batch_open takes a train.Config as JSON. arena_text then has its "spec", "seats" and "tickRate".
//
//export arena_batch_open
func arena_batch_open(handle C.uint64_t, config *C.arena_const_char) C.int {
	return call(handle, func(s *session) (int, error) {
		var chosen train.Config
		if _, err := jsonfield.Object([]byte(text(config))); err != nil {
			return 0, fmt.Errorf("the batch's config: %w", err)
		}
		decoder := json.NewDecoder(strings.NewReader(text(config)))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&chosen); err != nil {
			return 0, fmt.Errorf("the batch's config: %w", err)
		}
		batch, err := train.NewBatch(chosen)
		if err != nil {
			return 0, err
		}
		s.batch = batch
		return s.keepJSON(map[string]any{"spec": batch.Spec, "seats": batch.Seats(), "tickRate": batch.TickRate()})
	})
}

// arena_batch_starter leaves the config of one of a game's starter tasks in arena_text.
//
//export arena_batch_starter
func arena_batch_starter(handle C.uint64_t, game, name *C.arena_const_char) C.int {
	return call(handle, func(s *session) (int, error) {
		config, err := train.Config{Game: text(game), Matches: 1}.Starter(text(name))
		if err != nil {
			return 0, err
		}
		return s.keepJSON(config)
	})
}

// arena_batch_legal marks, for each row, the actions that can be taken now.
//
//export arena_batch_legal
func arena_batch_legal(handle C.uint64_t, legal *C.bool) C.int {
	return call(handle, func(s *session) (int, error) {
		size := s.batch.Matches() * len(s.batch.Seats()) * len(s.batch.Actions)
		return 0, s.batch.Legal(unsafe.Slice((*bool)(legal), size))
	}, batched, given(legal != nil))
}

// arena_batch_reset starts every match.
//
//export arena_batch_reset
func arena_batch_reset(handle C.uint64_t, seed C.int64_t, out *C.arena_const_buffers) C.int {
	return call(handle, func(s *session) (int, error) { return 0, s.batch.Reset(int64(seed), s.buffers(out)) },
		batched, filled(out))
}

// arena_batch_step plays an action for each row.
//
//export arena_batch_step
func arena_batch_step(handle C.uint64_t, actions *C.arena_const_int64, out *C.arena_const_buffers) C.int {
	return call(handle, func(s *session) (int, error) {
		buffers := s.buffers(out)
		return 0, s.batch.Step(unsafe.Slice((*int64)(actions), len(buffers.Rewards)), buffers)
	}, batched, filled(out), given(actions != nil))
}

// arena_batch_result leaves the result of the last match to end in a place in arena_text, or null.
//
//export arena_batch_result
func arena_batch_result(handle C.uint64_t, match C.int) C.int {
	return call(handle, func(s *session) (int, error) {
		result, err := s.batch.Result(int(match))
		if err != nil {
			return 0, err
		}
		return s.keepJSON(result)
	}, batched)
}

// arena_batch_save copies a match into another handle.
//
//export arena_batch_save
func arena_batch_save(handle C.uint64_t, match C.int, state C.uint64_t) C.int {
	return call(handle, func(s *session) (_ int, err error) {
		holder := find(uint64(state))
		if holder == nil {
			return 0, errors.New("there is no such handle to save into")
		}
		holder.state, err = s.batch.Save(int(match))
		return 0, err
	}, batched)
}

// arena_batch_restore puts a copy of a saved state in the place of a match, and writes its rows.
//
//export arena_batch_restore
func arena_batch_restore(handle C.uint64_t, match C.int, state C.uint64_t, out *C.arena_const_buffers) C.int {
	return call(handle, func(s *session) (int, error) {
		holder := find(uint64(state))
		if holder == nil || holder.state == nil {
			return 0, errors.New("the state was never saved, or has been destroyed")
		}
		return 0, s.batch.Restore(int(match), holder.state, s.buffers(out))
	}, batched, filled(out))
}

func filled(out *C.arena_const_buffers) need {
	return given(out != nil && out.observations != nil && out.rewards != nil && out.outcomes != nil && out.dones != nil)
}

func (s *session) buffers(out *C.arena_const_buffers) train.Buffers {
	rows := s.batch.Matches() * len(s.batch.Seats())
	return train.Buffers{
		Observations: unsafe.Slice((*byte)(out.observations), rows*s.batch.ObservationBytes()),
		Rewards:      unsafe.Slice((*float32)(out.rewards), rows),
		Outcomes:     unsafe.Slice((*int8)(out.outcomes), rows),
		Dones:        unsafe.Slice((*bool)(out.dones), s.batch.Matches()),
	}
}

// arena_batch_restart starts a match with a seed in one place, and writes its rows.
//
//export arena_batch_restart
func arena_batch_restart(handle C.uint64_t, match C.int, seed C.int64_t, out *C.arena_const_buffers) C.int {
	return call(handle, func(s *session) (int, error) {
		return 0, s.batch.Restart(int(match), int64(seed), s.buffers(out))
	}, batched, filled(out))
}

// arena_batch_render draws a match, and leaves its height and width in arena_text. If size is the bytes that it
// takes, as rows of RGBA, it is written to pixels.
//
//export arena_batch_render
func arena_batch_render(handle C.uint64_t, match C.int, pixels *C.uint8_t, size C.size_t) C.int {
	return call(handle, func(s *session) (int, error) {
		picture, err := s.batch.Render(int(match))
		if err != nil {
			return 0, err
		}
		if pixels != nil && int(size) == len(picture.Pix) {
			copy(unsafe.Slice((*byte)(pixels), size), picture.Pix)
		}
		return s.keepJSON([]int{picture.Rect.Dy(), picture.Rect.Dx()})
	}, batched)
}

// arena_encode leaves a handle's batch or saved state in arena_text.
//
//export arena_encode
func arena_encode(handle C.uint64_t) C.int {
	return call(handle, func(s *session) (_ int, err error) {
		var encoded []byte
		switch {
		case s.batch != nil:
			encoded, err = s.batch.Encode()
		case s.state != nil:
			encoded, err = s.state.Encode()
		default:
			err = errors.New("the handle has no batch or saved state")
		}
		s.keep(string(encoded))
		return 0, err
	})
}

// arena_state_decode makes a handle the saved state that arena_encode gave.
//
//export arena_state_decode
func arena_state_decode(handle C.uint64_t, encoded *C.arena_const_char) C.int {
	return call(handle, func(s *session) (_ int, err error) {
		s.state, err = train.DecodeState([]byte(text(encoded)), nil)
		return 0, err
	})
}

// arena_batch_resume makes a batch the copy of the one that arena_encode gave, which had the same config.
//
//export arena_batch_resume
func arena_batch_resume(handle C.uint64_t, encoded *C.arena_const_char, out *C.arena_const_buffers) C.int {
	return call(handle, func(s *session) (int, error) {
		return 0, s.batch.Resume([]byte(text(encoded)), s.buffers(out))
	}, batched, filled(out))
}
