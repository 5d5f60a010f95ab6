package main

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/arenad/arenad/games/botstrikes/wire"
)

// c is a Go file whose preamble holds the declarations, since cgo copies that into the library's header.
func (l *layout) c() string {
	var out strings.Builder
	fmt.Fprintf(&out, "// %s\n\npackage main\n\n/*\n#include <stdbool.h>\n#include <stdint.h>\n\n", banner)
	fmt.Fprintf(&out, "#ifndef BS_API_VERSION\n#define BS_API_VERSION %d\n#define BS_PROTOCOL_VERSION %d\n",
		apiVersion, wire.Version)
	fmt.Fprintf(&out, "#define BS_TICK_RATE %d\n#define BS_NO_SEAT %d\n", wire.TickRate, wire.NoSeat)
	for _, e := range enums {
		fmt.Fprintf(&out, "\nenum bs_%s {\n", snake(e.name))
		for name, value := range e.values {
			fmt.Fprintf(&out, "\tBS_%s_%s = %d,\n", strings.ToUpper(snake(e.name)), name, value)
		}
		out.WriteString("};\n")
	}
	for _, r := range l.records {
		fmt.Fprintf(&out, "\n// %s.\ntypedef struct bs_%s {\n", r.doc, snake(r.name))
		for _, f := range r.fields {
			fmt.Fprintf(&out, "\t%s;%s\n", f.c(), comment("//", f.doc))
		}
		fmt.Fprintf(&out, "} bs_%s;\ntypedef char bs_%[1]s_size_check[sizeof(bs_%[1]s) == %d ? 1 : -1];\n",
			snake(r.name), r.size)
	}
	out.WriteString(`#endif
*/
import "C"

// bs_api_version is the library's BS_API_VERSION. Compare the two before calling anything else.
//
//export bs_api_version
func bs_api_version() C.int { return C.BS_API_VERSION }
`)
	return out.String()
}

func (f field) c() string {
	t, name := f.kind, f.name
	if t.Kind() == reflect.Array {
		t, name = t.Elem(), fmt.Sprintf("%s[%d]", name, t.Len())
	}
	switch {
	case f.isText():
		return "char " + name
	case t.Kind() == reflect.Struct:
		return "bs_" + snake(t.Name()) + " " + name
	case t.Kind() == reflect.Float32:
		return "float " + name
	case t.Kind() == reflect.Bool:
		return "bool " + name
	}
	return t.Kind().String() + "_t " + name
}

func pythonVersion() string {
	const module = `# %s
"""The version of the C library that these packages were made for."""

API_VERSION = %d
`
	return fmt.Sprintf(module, banner, apiVersion)
}

func (l *layout) python() string {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n# ruff: noqa: E501\n", banner)
	out.WriteString("\"\"\"The C library's structs and constants.\"\"\"\n\nfrom __future__ import annotations\n\n")
	out.WriteString(
		"import ctypes\nimport enum\nfrom collections.abc import Sequence\n\nfrom .record import Record\n\n")
	fmt.Fprintf(&out, "PROTOCOL_VERSION = %d\nTICK_RATE = %d\nNO_SEAT = %d\n",
		wire.Version, wire.TickRate, wire.NoSeat)
	for _, e := range enums {
		base := "IntEnum"
		if e.flags {
			base = "IntFlag"
		}
		fmt.Fprintf(&out, "\n\nclass %s(enum.%s):\n", e.name, base)
		for name, value := range e.values {
			fmt.Fprintf(&out, "    %s = %d\n", name, value)
		}
	}
	var player record
	for _, r := range l.records {
		fmt.Fprintf(&out, "\n\nclass %s(Record):\n    \"\"\"%s.\"\"\"\n\n", r.name, r.doc)
		annotate(&out, r.fields)
		switch r.name {
		case "Player":
			player = r
		case "Observation":
			out.WriteString("\n    # The player's fields are the observation's too.\n")
			annotate(&out, player.fields)
			out.WriteString("    _anonymous_ = (\"player\",)\n")
		}
		out.WriteString("\n    _fields_ = (\n")
		for _, f := range r.fields {
			_, ctype := f.python()
			fmt.Fprintf(&out, "        (%q, %s),\n", f.pythonName(), ctype)
		}
		out.WriteString("    )\n")
	}
	return out.String()
}

func annotate(out *strings.Builder, fields []field) {
	for _, f := range fields {
		hint, _ := f.python()
		fmt.Fprintf(out, "    %s: %s%s\n", f.pythonName(), hint, comment("#", f.doc))
	}
}

func (f field) pythonName() string {
	if f.name == "from" { // a keyword
		return "sender"
	}
	return f.name
}

func (f field) python() (hint, ctype string) {
	switch t := f.kind; {
	case f.isText():
		return "bytes", fmt.Sprintf("ctypes.c_char * %d", t.Len())
	case t.Kind() == reflect.Array:
		hint, ctype = field{kind: t.Elem()}.python()
		return "Sequence[" + hint + "]", fmt.Sprintf("%s * %d", ctype, t.Len())
	case t.Kind() == reflect.Struct:
		return t.Name(), t.Name()
	case t.Kind() == reflect.Float32:
		return "float", "ctypes.c_float"
	case t.Kind() == reflect.Bool:
		return "bool", "ctypes.c_bool"
	}
	return "int", "ctypes.c_" + f.kind.Kind().String()
}
