package tree

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/arenad/arenad/games/botstrikes/kv3"
	"github.com/arenad/arenad/internal/hint/spell"
)

// MaxNumber keeps every sum and product that a node makes finite, and every integer in 32 bits.
const MaxNumber = 1e9

// checkTable checks the members of a table against its keys and reports whether it can be built.
func (f File) checkTable(table *kv3.Value, owner string, keys []Key) bool {
	ok := true
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = key.Name
		if v := table.Get(key.Name); v != nil {
			ok = f.checkValue(v, key, key.Depth) && ok
		} else if key.Required {
			f.Report(Error, table.Pos, "%s needs the key %q", owner, key.Name)
			ok = false
		}
	}
	f.UnknownKeys(table, owner, names)
	return ok
}

func (f File) checkValue(v *kv3.Value, key Key, depth int) bool {
	wrong := func(want string) bool {
		f.Report(Error, v.Pos, "%q takes %s, not %v", key.Name, want, v.Kind)
		return false
	}
	switch {
	case key.Type == ignoredType:
		return true
	case depth > 0:
		if v.Kind != kv3.Array {
			return wrong("an array")
		}
		ok := true
		for i := range v.Items {
			f.c.values++
			ok = !f.c.refused && f.checkValue(&v.Items[i], key, depth-1) && ok
		}
		return ok
	case key.Type == nodeType:
		return v.Kind == kv3.Table || wrong("a node in braces")
	case key.Type == recordType:
		if v.Kind != kv3.Table {
			return wrong("a table")
		}
		return f.checkTable(v, strconv.Quote(key.Name), key.Fields)
	case key.Type == paramType && v.Kind != kv3.Int && v.Kind != kv3.String:
		f.Report(Error, v.Pos, "unsupported type for subtree parameter: %v, where only integers and strings are taken",
			v.Kind)
		return false
	case key.Type == boolType || key.Type == intType || key.Type == floatType:
		return f.CheckNumber(v, key.Name)
	case v.Kind == kv3.String:
		return f.checkString(v, key)
	case key.Type == numberType || key.Type == operandType || key.Type == paramType:
		return f.CheckNumber(v, key.Name)
	case key.Type == positionType:
		return wrong(`a string, such as "120 -40 0" or a key's name`)
	}
	return wrong("a string")
}

// CheckNumber reports whether a value is a usable number, for Literal to read.
func (f File) CheckNumber(v *kv3.Value, name string) bool {
	if _, inText := parseNumber(v.Text); !inText && v.Kind != kv3.Int && v.Kind != kv3.Float && v.Kind != kv3.Bool {
		f.Report(Error, v.Pos, "%q takes a number, not %v", name, v.Kind)
		return false
	}
	if !(math.Abs(Literal(v)) <= MaxNumber) {
		f.Report(Error, v.Pos, "%q takes a finite number within ±%.0f, not %.40s", name, MaxNumber, v.Text)
		return false
	}
	return true
}

// Literal is the number in a value, which people also write in quotes.
func Literal(v *kv3.Value) float64 {
	if v.Kind == kv3.String {
		number, _ := parseNumber(v.Text)
		return number
	}
	return v.Number
}

func (f File) checkString(v *kv3.Value, key Key) bool {
	switch {
	case len(v.Text) > maxText:
		f.Report(Error, v.Pos, "%q is longer than %d bytes", key.Name, maxText)
		return false
	case key.Type == enumType && indexFold(key.Values, v.Text) < 0:
		f.Report(Error, v.Pos, "%q is not a value of %q%s; the values are %s",
			v.Text, key.Name, spell.Hint(v.Text, key.Values), strings.Join(key.Values, ", "))
		return false
	case v.SingleQuoted && (key.Type == stringType || key.Type == operandType || key.Type == domainType):
		f.Report(Warning, v.Pos, "this names the blackboard key %q; the literal text is written %q",
			v.Text, "'"+v.Text+"'")
	}
	return true
}

func indexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) })
}

func parseNumber(text string) (float64, bool) {
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && math.Abs(number) <= MaxNumber
}

// parsePoint reads "x y z". Commas may stand between the numbers.
func parsePoint(text string) (Vec, bool) {
	fields := strings.Fields(strings.ReplaceAll(text, ",", " "))
	var xyz [3]float32
	if len(fields) != len(xyz) {
		return Vec{}, false
	}
	for i, field := range fields {
		number, ok := parseNumber(field)
		if !ok {
			return Vec{}, false
		}
		xyz[i] = float32(number)
	}
	return Vec{xyz[0], xyz[1], xyz[2]}, true
}
