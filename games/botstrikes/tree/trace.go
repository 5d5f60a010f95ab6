package tree

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/arenad/arenad/games/botstrikes/kv3"
)

// Trace collects why nodes failed in the latest tick. It allocates, so it is for tools.
type Trace struct {
	Failures []Failed
}

// Failed is a node that failed by itself, rather than through a child.
type Failed struct {
	Node   *Node
	Reason string
	Values string // of the keys that it names, at that moment
}

// fail does nothing on a nil trace.
func (t *Trace) fail(a *Agent, n *Node, running bool) {
	if t != nil {
		t.record(a, n, running)
	}
}

func (t *Trace) record(a *Agent, n *Node, running bool) {
	reason := n.Def.Fails
	if negated := n.source.Get("negated"); n.Def.Class() == Condition {
		reason = "it is false"
		if negated != nil && Literal(negated) != 0 {
			reason = "it is true, and negated"
		}
	} else if running {
		reason = strings.TrimSuffix("while running: "+reason, ": ")
	}
	var values []string
	for _, member := range n.source.Items {
		slot := a.tree.slots[strings.ToLower(member.Text)]
		if member.Kind == kv3.String && slot != missingSlot && a.tree.read[slot] {
			values = append(values, fmt.Sprintf("%s is %v", a.tree.names[slot], &a.board[slot]))
		}
	}
	t.Failures = append(t.Failures, Failed{n, reason, strings.Join(values, ", ")})
}

// Running lists the actions that ran in the latest tick. Their parents are the running branches.
func (a *Agent) Running() (actions []*Node) {
	for i, n := range a.tree.Nodes {
		if a.alive && a.states[i].ranAt == a.Now && n.Def.Class() == Action {
			actions = append(actions, n)
		}
	}
	return actions
}

// Blackboard shows every key that holds something. Shared ones are named DOMAIN/KEY.
func (a *Agent) Blackboard() map[string]string {
	names, shown := a.tree.names, map[string]string{}
	for slot := GameSlot(0); int(slot) < len(a.board); slot++ {
		if v := &a.board[slot]; !v.Empty() {
			shown[names[slot]] = v.String()
		}
	}
	for c, v := range a.shared {
		in, domain, name := c.parts()
		switch {
		case in == lists && !v.Empty():
			shown[names[domain]+"/"+names[name]] = v.String()
		case in == counters && v.write > 0:
			shown["counter/"+names[name]] = fmt.Sprint(v.number)
		case in == flags && int32(v.number) > a.Now:
			shown["flag/"+names[name]] = fmt.Sprintf("raised until tick %.0f", v.number)
		}
	}
	return shown
}

func (v *Value) String() string {
	const shownEntries = 4
	switch {
	case v.isNumber:
		return fmt.Sprint(v.number)
	case v.word != nil:
		return fmt.Sprintf("%q", v.word.Text)
	case len(v.list) == 0:
		return "empty"
	}
	var entries []string
	for _, e := range v.list[:min(len(v.list), shownEntries)] {
		kind := [...]string{"point", "area", "player", "noise", "damage", "object"}[e.Kind]
		if e.Kind == Player {
			kind = fmt.Sprint("seat ", e.ID-1)
		}
		entries = append(entries, fmt.Sprintf("%s at %v", kind, e.At))
	}
	if more := len(v.list) - shownEntries; more > 0 {
		entries = append(entries, fmt.Sprintf("%d more", more))
	}
	return "[" + strings.Join(entries, ", ") + "]"
}

// String writes a position as a tree would.
func (v Vec) String() string { return fmt.Sprintf("%d %d %d", int(v.X), int(v.Y), int(v.Z)) }

// printable escapes whatever in an author's text a terminal or a log would act on.
func printable(text string) string {
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}

// Settings shows the node's keys that hold one value, each after a space.
func (n *Node) Settings() (text string) {
	keys := n.Def.allKeys()
	for _, member := range n.source.Items {
		switch {
		case strings.EqualFold(member.Key, "type") ||
			!slices.ContainsFunc(keys, func(key Key) bool { return strings.EqualFold(key.Name, member.Key) }):
		case member.Kind == kv3.String:
			text += fmt.Sprintf(" %s=%q", member.Key, member.Text)
		case member.Kind <= kv3.Float:
			text += fmt.Sprintf(" %s=%s", member.Key, member.Text)
		}
	}
	return text
}

// Branch names the way from the root to a node by its subtrees, as "Defend > Fight > action_aim".
func (n *Node) Branch() string {
	names := []string{n.Def.Name}
	for above := n.Parent; above != nil; above = above.Parent {
		if above.Def.Class() == Subtree {
			names = append(names, printable(above.source.Get("name").Text))
		}
	}
	slices.Reverse(names)
	return strings.Join(names, " > ")
}
