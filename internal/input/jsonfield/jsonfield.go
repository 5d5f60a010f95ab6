// Package jsonfield decodes the JSON objects that people write, such as a game's options, with errors
// that name the field and say what it should be.
package jsonfield

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/internal/hint/spell"
)

// Decode sets the fields of a struct that an object names, in any case, and leaves the others. Empty
// text names none. Every field needs a json tag.
func Decode(text []byte, target any) error {
	if len(text) == 0 || string(text) == "null" {
		return nil
	}
	given, err := Object(text)
	if err != nil {
		return fmt.Errorf("the options: %w", err)
	}
	fields := reflect.ValueOf(target).Elem()
	var names []string
	for field := range fields.Type().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, name)
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		i, err := spell.Choose("field", key, names)
		if err == nil {
			err = Set(names[i], given[key], fields.Field(i).Addr().Interface())
		}
		if err != nil {
			return Locate(err, text, gjson.Escape(key))
		}
	}
	return nil
}

// Set decodes the value of one field into the variable that target points to.
func Set(name string, value json.RawMessage, target any) error {
	// Python and spreadsheets write a whole number as 2.0.
	err := json.Unmarshal(bytes.TrimSuffix(value, []byte(".0")), target)
	if _, wrongType := errors.AsType[*json.UnmarshalTypeError](err); wrongType {
		return fmt.Errorf("%s must be %s", name, describe(reflect.TypeOf(target)))
	} else if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func describe(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.String || t.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return "a string"
	case kind == reflect.Pointer:
		return describe(t.Elem())
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.Float64:
		return "a number"
	case kind == reflect.Slice && t.Elem().Kind() == reflect.String:
		return "a list of strings"
	case kind == reflect.Slice:
		return "a list of objects"
	}
	return "a whole number"
}
