package treebot

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

const referenceHead = `# Behavior tree nodes

Every node, blackboard key and config key of a BotStrikes tree. [Behavior trees](../bots/behavior-trees.md)
explains how they run. This page is the output of ` + "`arenad tree reference`" + `.

A key in **bold** is required. The others default to 0, to the first value of an enum, or to the
value shown. Composites also take ` + "`children`" + `, decorators and conditions an optional ` + "`child`" + `, and
conditions ` + "`negated`" + `. Times are seconds and distances are units of 2.54 cm.

| Type | Written as |
|---|---|
| bool, int, float | A literal number |
| number | A literal number, a cvar such as "@mp_plant_c4_anywhere", or a key that holds one |
| key | The name of a blackboard key, in any case |
| text | Plain text |
| string | A literal in inner quotes, "'CT'", or a key that holds text |
| value | A number or a string |
| position | "x y z", a key that holds a position, a list or such a text, or a map point's name |
| domain | "AllBots", a literal in inner quotes, or a key whose text names the domain |
| ignored | Anything; real trees have the key, and it does nothing |
`

// Reference describes all that a tree may name, in Markdown.
func Reference() string {
	var page strings.Builder
	page.WriteString(referenceHead + Library().Reference())

	page.WriteString("\n## Keys that the game fills\n\nThey are read-only.\n\n| Key | Value |\n|---|---|\n")
	for _, key := range gameKeys() {
		if key.doc != "" {
			fmt.Fprintf(&page, "| `%s` | %s |\n", key.name, key.doc)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(Library().Cvars)) {
		fmt.Fprintf(&page, "| `@%s` | The cvar is always %v. |\n", name, Library().Cvars[name])
	}

	page.WriteString("\n## Items\n\n| Here | Class names |\n|---|---|\n")
	meanings := map[item]string{
		rifle:   "The rifle",
		pistol:  "The pistol",
		knife:   "The knife",
		bomb:    "The bomb",
		armor:   "Armor above 0",
		lacking: "Never owned",
	}
	for _, kind := range slices.Sorted(maps.Keys(meanings)) {
		var names []string
		for _, class := range itemClasses() {
			if class.item == kind {
				names = append(names, "`"+class.name+"`")
			}
		}
		fmt.Fprintf(&page, "| %s | %s |\n", meanings[kind], strings.Join(names, ", "))
	}

	page.WriteString("\n## Config keys\n\n| Key | If left out | Meaning |\n|---|---|---|\n")
	for _, setting := range new(skill).settings() {
		fmt.Fprintf(&page, "| `%s` | %v | %s |\n", setting.name, setting.fallback, setting.doc)
	}
	fmt.Fprintf(&page,
		"| `attack` | | %d rows of five times: burst, its spread, cadence, cooldown, its spread. Rows 1, 2 and 4 "+
			"are the knife, "+
			"the pistol and the rifle. Cadence is the gap between presses; 0 holds the trigger. |\n", attackRows)
	return page.String()
}
