package tree

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Reference describes every node type in Markdown, with a table for each class.
func (l *Library) Reference() string {
	defs := slices.Clone(l.Nodes)
	slices.SortFunc(defs, func(x, y Def) int {
		return cmp.Or(cmp.Compare(x.Class(), y.Class()), cmp.Compare(x.Name, y.Name))
	})
	headings := [...]string{"Composites", "Subtree", "Decorators", "Conditions", "Actions"}
	var page strings.Builder
	for i, def := range defs {
		if i == 0 || def.Class() != defs[i-1].Class() {
			fmt.Fprintf(&page, "\n## %s\n\n| Node | Keys | What it does |\n|---|---|---|\n", headings[def.Class()])
		}
		doc := def.Doc
		if def.Lacks != "" {
			doc = fmt.Sprintf("*The game has no %s.* %s", def.Lacks, doc)
		}
		if def.Cheat {
			doc = "**Cheat.** " + doc
		}
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", def.Name, describeKeys(def.Keys, "<br>"), doc)
	}
	return page.String()
}

func describeKeys(keys []Key, separator string) string {
	var described []string
	for _, key := range keys {
		name, kind := "`"+key.Name+"`", string(key.Type)
		if key.Required {
			name = "**" + name + "**"
		}
		switch key.Type {
		case enumType:
			kind = "(" + strings.Join(key.Values, ", ") + ")"
		case recordType:
			kind = "{ " + describeKeys(key.Fields, ", ") + " }"
		}
		kind += strings.Repeat("[]", key.Depth)
		if key.Default != 0 {
			kind += fmt.Sprint(" = ", key.Default)
		}
		described = append(described, name+" "+kind)
	}
	return strings.Join(described, separator)
}
