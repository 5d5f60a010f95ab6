package features

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unsafe"
)

// Describe is the Spec of T, a struct that holds nothing but float32, in structs and arrays.
func Describe[T any](actions []string) Spec {
	names := featureNames("", reflect.TypeFor[T]())
	return Spec{Observation: Features, Shape: []int{len(names)}, Features: names, Actions: actions}
}

func featureNames(path string, t reflect.Type) (names []string) {
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			names = append(names, featureNames(path+"."+snakeCase(field.Name), field.Type)...)
		}
	case reflect.Array:
		for i := range t.Len() {
			names = append(names, featureNames(fmt.Sprint(path, ".", i), t.Elem())...)
		}
	default:
		names = []string{path[1:]}
	}
	return names
}

func snakeCase(name string) string {
	var snake []rune
	for i, letter := range name {
		if i > 0 && unicode.IsUpper(letter) && unicode.IsLower(rune(name[i-1])) {
			snake = append(snake, '_')
		}
		snake = append(snake, unicode.ToLower(letter))
	}
	return string(snake)
}

// In lays a struct of features over an observation.
func In[T any](dst []byte) *T {
	var features *T
	return (*T)(unsafe.Pointer(&dst[:unsafe.Sizeof(*features)][0]))
}

// Flag is 1 or 0, without a branch to mispredict.
func Flag(set bool) float32 {
	n := 0
	if set {
		n = 1
	}
	return float32(n)
}

// ActionName joins the parts of an action that are not empty.
func ActionName(parts ...string) string {
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	if len(parts) == 0 {
		return "none"
	}
	return strings.Join(parts, "+")
}
