package onnx

import (
	"archive/zip"
	"encoding/json"
	"flag"
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
)

var archivePath = flag.String("networks", "testdata/networks.zip", "an archive written by tests/export.py")

// sample is an exported network, with what onnxruntime made of a run of observations.
type sample struct {
	Spec
	Steps []struct{ Observation, Output []float32 }
	file  []byte
}

func samples(t testing.TB) map[string]sample {
	t.Helper()
	archive, err := zip.OpenReader(*archivePath)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	read := func(name string) []byte {
		content, err := fs.ReadFile(archive, name)
		if err != nil {
			t.Fatal(err)
		}
		return content
	}
	all := map[string]sample{}
	for _, entry := range archive.File {
		if name, isNetwork := strings.CutSuffix(entry.Name, ".onnx"); isNetwork {
			s := sample{file: read(entry.Name)}
			if err := json.Unmarshal(read(name+".json"), &s); err != nil {
				t.Fatal(err)
			}
			all[name] = s
		}
	}
	return all
}

func (s sample) load(t testing.TB) *Policy {
	t.Helper()
	policy, err := Load(s.file, nil, s.Spec)
	if err != nil {
		t.Fatal(err)
	}
	return policy
}

func TestPoliciesAgreeWithOnnxruntime(t *testing.T) {
	for name, s := range samples(t) {
		t.Run(name, func(t *testing.T) {
			if !Is(s.file) {
				t.Error("it is not taken for ONNX")
			}
			policy := s.load(t)
			state := policy.NewState()
			otherSeat := policy.NewState()
			for i, step := range s.Steps {
				copy(policy.Observation(), s.Steps[0].Observation)
				if _, err := policy.Act(otherSeat, nil); err != nil {
					t.Fatal(err)
				}
				copy(policy.Observation(), step.Observation)
				action, err := policy.Act(state, nil)
				want := int(step.Output[0])
				if len(step.Output) > 1 {
					want = slices.Index(step.Output, slices.Max(step.Output))
				}
				if action != want || err != nil {
					t.Errorf("step %d: action %d, %v; want %d", i, action, err, want)
				}
				near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-3 }
				if !slices.EqualFunc(policy.output.data, step.Output, near) {
					t.Fatalf("step %d: got %v, want %v", i, policy.output.data, step.Output)
				}
			}
		})
	}
}

// message joins fields: a number, and then an int, a string or a message.
func message(pairs ...any) (out []byte) {
	for pair := range slices.Chunk(pairs, 2) {
		number := protowire.Number(pair[0].(int))
		switch value := pair[1].(type) {
		case int:
			out = protowire.AppendVarint(protowire.AppendTag(out, number, protowire.VarintType), uint64(value))
		case string:
			out = protowire.AppendString(protowire.AppendTag(out, number, protowire.BytesType), value)
		case []byte:
			out = protowire.AppendBytes(protowire.AppendTag(out, number, protowire.BytesType), value)
		}
	}
	return out
}

// network takes "x", of four features, and gives "y".
func network(graphFields ...any) []byte {
	input := message(1, "x", 2, message(1, message(1, 1, 2, message(1, message(1, 1), 1, message(1, 4)))))
	return message(1, 8, 7, message(append(graphFields, 11, input, 12, message(1, "y"))...))
}

var fourByFour = Spec{Shape: []int{4}, Actions: 4}

func TestABadNetworkIsRefusedWithItsCause(t *testing.T) {
	identity := network(1, message(1, "x", 2, "y", 4, "Identity"))
	addWeight := message(1, "x", 1, "w", 2, "y", 4, "Add")
	huge := message(8, "w", 1, 2, 2, 7, 7, 1<<20, 7, 1<<20)
	for want, c := range map[string]struct {
		file []byte
		spec Spec
	}{
		`the operator "Einsum" is not supported`:     {network(1, message(1, "x", 2, "y", 4, "Einsum")), fourByFour},
		"has the shape [1 4]: expected [1 51]":       {identity, Spec{Shape: []int{51}, Actions: 4}},
		"expected one action, or 16 scores":          {identity, Spec{Shape: []int{4}, Actions: 16}},
		"damaged or cut short":                       {identity[:len(identity)-3], fourByFour},
		"no network":                                 {nil, fourByFour},
		"depends on itself":                          {network(1, message(1, "y", 2, "y", 4, "Relu")), fourByFour},
		"export the network in float32":              {network(1, addWeight, 5, message(8, "w", 2, 10)), fourByFour},
		"zip the two together":                       {network(1, addWeight, 5, externalWeight), fourByFour},
		"Add, with inputs of the shapes [[1 4] [2]]": {network(1, addWeight, 5, huge), fourByFour},
		"cannot have the shape": {
			network(1, message(1, "w", 2, "y", 4, "ConstantOfShape"), 5, huge), fourByFour,
		},
	} {
		if _, err := Load(c.file, nil, c.spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

var externalWeight = message(8, "w", 1, 4, 2, int(uint8Kind),
	13, message(1, "location", 2, "weights"), 13, message(1, "offset", 2, "1"))

func TestWeightsMayLieInAFileBeside(t *testing.T) {
	file := network(1, message(1, "x", 1, "w", 2, "y", 4, "Add"), 5, externalWeight)
	policy, err := Load(file, map[string][]byte{"weights": {9, 1, 2, 7, 3}}, fourByFour)
	if err != nil {
		t.Fatal(err)
	}
	onlyFirst := make([]bool, policy.actions)
	onlyFirst[0] = true
	if action, err := policy.Act(nil, onlyFirst); action != 0 || err != nil {
		t.Errorf("with one legal action it chose %d, %v", action, err)
	}
	if action, err := policy.Act(nil, nil); action != 2 || err != nil {
		t.Errorf("got %d, %v", action, err)
	}
}

func TestAnOutputThatIsNoActionIsAnError(t *testing.T) {
	for operator, want := range map[string]string{"Sqrt": "is not a number", "ReduceSum": "chose action -1"} {
		policy, err := Load(network(1, message(1, "x", 2, "y", 4, operator)), nil, fourByFour)
		if err != nil {
			t.Fatal(err)
		}
		policy.Observation()[1] = -1
		if _, err := policy.Act(nil, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", operator, err, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	spec := Spec{Shape: []int{12}, Actions: 5}
	for _, s := range samples(f) {
		if slices.Equal(s.Shape, spec.Shape) {
			f.Add(s.file, float32(-3))
		}
	}
	f.Fuzz(func(t *testing.T, file []byte, feature float32) {
		policy, err := Load(file, nil, spec)
		if err != nil {
			return
		}
		for i := range policy.Observation() {
			policy.Observation()[i] = feature
		}
		if action, _ := policy.Act(policy.NewState(), nil); action < 0 || action >= spec.Actions {
			t.Errorf("action %d", action)
		}
	})
}

func BenchmarkAct(b *testing.B) {
	all := samples(b)
	for _, name := range []string{"sb3-ppo-traced", "convolutional-traced", "lstm-traced"} {
		b.Run(name, func(b *testing.B) {
			policy := all[name].load(b)
			state := policy.NewState()
			b.ReportAllocs()
			for b.Loop() {
				_, _ = policy.Act(state, nil)
			}
		})
	}
}
