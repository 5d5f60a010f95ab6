// Package kv3 reads the text form of KeyValues3, the format of behavior trees.
package kv3

import (
	"fmt"
	"strings"
)

// Kind is the type of a value.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Bool
	Int // a number written without a point or an exponent
	Float
	String
	Blob
	Array
	Table
)

// String names the kind as a message would, with its article.
func (k Kind) String() string {
	return [...]string{
		"null", "a boolean", "an integer", "a decimal number", "a string", "a blob", "an array", "a table",
	}[k]
}

// Pos is a place in a file. Lines and columns count from 1, and columns count characters.
type Pos struct{ Line, Column int32 }

// Value is one value of a file. Flags such as resource: are checked and left out.
type Value struct {
	Kind         Kind
	SingleQuoted bool // a String written as 'text'
	Pos          Pos
	Key          string // as written, when the value is a member of a table
	KeyPos       Pos
	Text         string  // a String, the bytes of a Blob, or any other scalar as it was written
	Number       float64 // an Int or a Float; 0 or 1 for a Bool
	Items        []Value // of an Array, or the members of a Table in the file's order
}

// Get is the member of a table that has this key, ignoring case, or nil.
func (v *Value) Get(key string) *Value {
	if v == nil || v.Kind != Table {
		return nil
	}
	for i := range v.Items {
		if strings.EqualFold(v.Items[i].Key, key) {
			return &v.Items[i]
		}
	}
	return nil
}

// Problem is an error or a warning about one place in a file.
type Problem struct {
	File string
	Pos
	Message string
}

func (p *Problem) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", p.File, p.Line, p.Column, p.Message)
}
