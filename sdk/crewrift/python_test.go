package crewrift

import (
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

// pythonType is the annotation of a field's JSON.
func pythonType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "str"
	case reflect.Slice:
		return "list[" + pythonType(t.Elem()) + "]"
	case reflect.Pointer:
		return pythonType(t.Elem()) + " | None"
	}
	return strings.Replace(t.Name(), "Report", "View", 1)
}

func TestPythonDeclaresTheReportFieldForField(t *testing.T) {
	source, err := os.ReadFile("../python/arenad/crewrift.py")
	if err != nil {
		t.Fatal(err)
	}
	code := regexp.MustCompile(` +#.*`).ReplaceAllString(string(source), "")
	var check func(reflect.Type)
	check = func(record reflect.Type) {
		for record.Kind() == reflect.Slice || record.Kind() == reflect.Pointer {
			record = record.Elem()
		}
		if record.Kind() != reflect.Struct {
			return
		}
		want := "class " + pythonType(record) + "(TypedDict):\n"
		for field := range record.Fields() {
			if !field.IsExported() {
				continue
			}
			want += "    " + field.Tag.Get("json") + ": " + pythonType(field.Type) + "\n"
			check(field.Type)
		}
		if !strings.Contains(code, want+"\n") {
			t.Errorf("crewrift.py should have:\n%s", want)
		}
	}
	check(reflect.TypeFor[Report]())
}
