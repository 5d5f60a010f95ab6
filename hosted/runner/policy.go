package runner

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"unsafe"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/features"
	"github.com/arenad/arenad/hosted/onnx"
)

type policy struct {
	network   *onnx.Policy
	task      *features.Task
	frameSkip int
}

// completedBy takes the options that the author left out from a network's metadata. A policy plays badly under
// any others than it was trained with, and nothing else would show it.
func (o Options) completedBy(network []byte) (Options, error) {
	const pick, frameSkip = "arenad.pick", "arenad.frame-skip"
	const observation, actions = "arenad.observation", "arenad.actions"
	trained, err := onnx.Metadata(network, pick, frameSkip, observation, actions)
	if err != nil {
		return o, err
	}
	o.Pick = cmp.Or(o.Pick, trained[pick])
	o.Observation = cmp.Or(o.Observation, trained[observation])
	o.Actions = cmp.Or(o.Actions, trained[actions])
	if text := trained[frameSkip]; o.FrameSkip == 0 && text != "" {
		o.FrameSkip, err = strconv.Atoi(text)
		if err != nil || o.FrameSkip < 1 {
			return o, fmt.Errorf("the file's %s must be a number of ticks from 1, not %.40q", frameSkip, text)
		}
	}
	return o, nil
}

// compilePolicy takes the first of the game's tasks that the network fits, among those that the options allow.
func compilePolicy(game games.Game, file []byte, options Options) (compiled, error) {
	tasks, err := features.List(game, options.Observation, options.Actions)
	if err != nil {
		return nil, err
	}
	file, beside, err := unzipNetwork(file)
	if err != nil {
		return nil, err
	}
	var refusal error
	for _, task := range tasks {
		network, err := onnx.Load(file, beside, onnx.Spec{Shape: task.Shape, Actions: len(task.Actions)})
		if err == nil {
			return &policy{network: network, task: task, frameSkip: max(1, options.FrameSkip)}, nil
		}
		// The first task with the right input is the one that the author meant.
		if refusal == nil || errors.Is(refusal, onnx.ErrInputShape) && !errors.Is(err, onnx.ErrInputShape) {
			refusal = err
		}
	}
	return nil, refusal
}

// unzipNetwork opens a network that is zipped with its weights. Any other file is the network itself.
func unzipNetwork(file []byte) (network []byte, beside map[string][]byte, err error) {
	archive, notZip := openZip(file)
	if notZip != nil || onnx.Is(file) {
		return file, nil, nil
	}
	if err := checkUnzippedSize(archive); err != nil {
		return nil, nil, err
	}
	beside = map[string][]byte{}
	for _, entry := range archive.File {
		content, err := readEntry(entry)
		if err != nil {
			return nil, nil, err
		}
		beside[path.Base(entry.Name)] = content
		if isNetwork(entry) && network != nil {
			return nil, nil, errors.New("the zip holds more than one .onnx file")
		} else if isNetwork(entry) {
			network = content
		}
	}
	return network, beside, nil
}

// checkUnzippedSize can trust the sizes that a zip declares, because reading fails past them.
func checkUnzippedSize(archive *zip.Reader) error {
	const entryOverhead = 4096
	var total uint64
	for _, entry := range archive.File {
		total += min(entry.UncompressedSize64, maxUnzippedBytes) + entryOverhead
	}
	if total > maxUnzippedBytes {
		return fmt.Errorf("the zip unpacks to over %d MB", maxUnzippedBytes>>20)
	}
	return nil
}

func readEntry(entry *zip.File) ([]byte, error) {
	reader, err := entry.Open()
	if err != nil {
		return nil, fmt.Errorf("%.80q in the zip: %w", entry.Name, err)
	}
	defer reader.Close()
	return io.ReadAll(reader)
}

func (p *policy) describe() (string, []string) {
	return fmt.Sprintf("a policy on %s and %s, with a frame skip of %d",
		p.task.Observation, p.task.ActionSet, p.frameSkip), nil
}

func (p *policy) sit(s *seat) (mind, error) {
	player, err := p.task.NewSeat(s.match.state, s.number)
	if err != nil {
		return nil, serverError{err}
	}
	m := &policyMind{policy: p, seat: s, player: player, state: p.network.NewState()}
	m.legal = make([]bool, len(p.task.Actions))
	floats := p.network.Observation()
	m.pixels = len(p.task.Features) == 0
	if m.pixels {
		m.observation = make([]byte, len(floats))
	} else {
		m.observation = unsafe.Slice((*byte)(unsafe.Pointer(&floats[0])), p.task.ObservationBytes())
	}
	return m, nil
}

type policyMind struct {
	*policy
	seat        *seat
	player      features.Seat
	state       []float32
	pixels      bool
	observation []byte // the network's own input, unless it is pixels
	legal       []bool
	decidesAt   int // a tick
	input       []byte
}

func (m *policyMind) think() error {
	if tick := m.seat.match.ticks(); tick >= m.decidesAt {
		m.decidesAt = tick + m.frameSkip
		if err := m.decide(); err != nil {
			return err
		}
	}
	m.input = m.player.Input(m.input[:0])
	m.seat.give(m.input)
	return nil
}

func (m *policyMind) decide() error {
	m.player.Observe(m.observation)
	if m.pixels {
		floats := m.network.Observation()
		for i, pixel := range m.observation {
			floats[i] = float32(pixel)
		}
	}
	features.Legal(m.player, m.legal)
	action, err := m.network.Act(m.state, m.legal)
	if err == nil {
		m.player.Choose(action)
	}
	return err
}

func (*policyMind) close() {}
