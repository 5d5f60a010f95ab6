package tree

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/arenad/arenad/games/botstrikes/kv3"
	"github.com/arenad/arenad/internal/hint/spell"
)

// maxDiagnostics is how many of each severity are reported.
const maxDiagnostics = 100

type compiler struct {
	library *Library
	source  Source
	tree    *Tree
	defs    map[string]*Def
	files   map[string]*kv3.Value // by lower-case path; nil if it did not parse
	checked map[*kv3.Value]checkedNode
	usage   usage

	bytes, parsed, values, worded int
	refused                       bool // a limit is passed, so nothing more is read
	diagnostics                   []Diagnostic
	reported                      map[Diagnostic]bool
	counts                        [Error + 1]int
}

// checkedNode is a node of a file, checked once for all inclusions of that file.
type checkedNode struct {
	def    *Def // nil if the node has an error
	keys   []Key
	values int
}

// Compile reads the tree file at a path of the bundle. The tree is nil if any diagnostic is an
// Error. files lists what was read or looked for, even then.
func (l *Library) Compile(source Source, name string) (tree *Tree, files []string, diagnostics []Diagnostic) {
	return l.compile(source, name, TreeFile)
}

// Check is Compile for a file of any kind. Only a result whose Kind is TreeFile can be played.
func (l *Library) Check(source Source, name string) (tree *Tree, files []string, diagnostics []Diagnostic) {
	return l.compile(source, name, anyFile)
}

func (l *Library) compile(source Source, name string, want FileKind) (*Tree, []string, []Diagnostic) {
	c := compiler{
		library: l, source: source, usage: newUsage(),
		tree: &Tree{
			slots:    map[string]Slot{},
			names:    make([]string, GameSlot(0)),
			read:     map[Slot]bool{},
			gameKeys: len(l.Keys),
		},
		defs:     map[string]*Def{},
		files:    map[string]*kv3.Value{},
		checked:  map[*kv3.Value]checkedNode{},
		reported: map[Diagnostic]bool{},
	}
	for i := range l.Nodes {
		c.defs[l.Nodes[i].Name] = &l.Nodes[i]
	}
	for _, key := range l.Keys {
		c.slot(key, Where{})
	}
	c.firstFile(name, want)
	if c.counts[Error] > 0 {
		return nil, c.tree.Files, c.diagnostics
	}
	c.checkUsage()
	if len(c.tree.Nodes) > 0 {
		c.tree.firstStep = linkRoot(c.tree.Nodes[0])
	}
	return c.tree, c.tree.Files, c.diagnostics
}

func (c *compiler) report(severity Severity, where Where, message string) {
	if severity == Warning {
		c.worded++
	}
	once := Diagnostic{severity, Where{File: where.File, Pos: where.Pos}, message}
	if severity == Note {
		once.Where = Where{} // what the game lacks is said once for the whole tree
	}
	if !c.refused && !c.reported[once] && c.counts[severity] < maxDiagnostics {
		c.reported[once] = true
		c.counts[severity]++
		c.diagnostics = append(c.diagnostics, Diagnostic{severity, where, message})
	}
	c.refused = c.refused || c.counts[Error] == maxDiagnostics
}

// saturated reports that so many warnings have been worded, repeats included, that more are not
// worth the search for a spelling.
func (c *compiler) saturated() bool {
	return c.worded > 20*maxDiagnostics || c.counts[Warning] == maxDiagnostics
}

func (c *compiler) refuse(where Where, format string, args ...any) {
	c.report(Error, where, fmt.Sprintf(format, args...))
	c.refused = true
}

func (c *compiler) firstFile(name string, want FileKind) {
	root, file := c.open(name, want, Where{File: name}, nil)
	if root == nil {
		return
	}
	c.tree.File, c.tree.Kind = file.name, KindOf(root)
	switch c.tree.Kind {
	case TreeFile:
		c.treeFile(root, file)
	case ModuleFile:
		c.node(root, file, nil, 1)
	case ConfigFile:
		c.tree.Config = c.library.Config(root, file)
	default:
		file.Report(Error, root.Pos, "this file is not %s, %s or %s", TreeFile, ModuleFile, ConfigFile)
	}
}

func (c *compiler) treeFile(root *kv3.Value, file File) {
	keys := []Key{Text("config").Must(), {Name: "root", Type: nodeType, Required: true}}
	if !file.checkTable(root, "a tree file", keys) {
		return
	}
	name := root.Get("config").Text
	asker := file.at(root.Get("config").Pos)
	if config, configFile := c.open(name, ConfigFile, asker, &asker); config != nil {
		c.tree.Config = c.library.Config(config, configFile)
	}
	c.node(root.Get("root"), file, nil, 1)
}

// node compiles a node and everything under it. It returns nil after an error.
func (c *compiler) node(v *kv3.Value, file File, parent *Node, depth int) *Node {
	where := file.at(v.Pos)
	if c.refused {
		return nil
	}
	checked, known := c.checked[v]
	if known {
		c.values += checked.values
	} else {
		checked = c.checkNode(v, file)
		c.checked[v] = checked
	}
	switch {
	case len(c.tree.Nodes) == MaxNodes:
		c.refuse(where, "the tree has more than %d nodes with its subtrees expanded", MaxNodes)
	case depth > MaxDepth:
		c.refuse(where, "nodes are nested more than %d deep with subtrees expanded", MaxDepth)
	case c.values > maxValues:
		c.refuse(where, "the tree has more than %d values with its subtrees expanded", maxValues)
	}
	n := &Node{Def: checked.def, Where: where, Parent: parent, id: int32(len(c.tree.Nodes)), source: v}
	c.tree.Nodes = append(c.tree.Nodes, n)
	c.tree.parents = append(c.tree.parents, cmp.Or(parent, n).id)
	c.children(n, file, depth)
	if n.Def == nil || c.counts[Error] > 0 {
		return nil
	}
	n.end = int32(len(c.tree.Nodes))
	c.build(n, Args{Node: n, file: file, table: v, keys: checked.keys})
	return n
}

func (c *compiler) checkNode(v *kv3.Value, file File) checkedNode {
	name := v.Get("type")
	if name == nil || name.Kind != kv3.String {
		file.Report(Error, v.Pos, `a node is a table with a "type", such as { type = "action_jump" }`)
		return checkedNode{}
	}
	def := c.defs[strings.ToLower(name.Text)]
	if def == nil {
		file.Report(Error, name.Pos, "unknown node type %.60q%s",
			name.Text, spell.Hint(name.Text, slices.Collect(maps.Keys(c.defs))))
		return checkedNode{}
	}
	checked := checkedNode{def: def, keys: def.allKeys()}
	before := c.values
	if !file.checkTable(v, def.Name, checked.keys) {
		checked.def = nil
	}
	checked.values = c.values - before
	return checked
}

// children compiles what is under a node. Under a faulty one it still looks for more errors.
func (c *compiler) children(n *Node, file File, depth int) {
	is := func(classes ...Class) bool { return n.Def == nil || slices.Contains(classes, n.Def.Class()) }
	add := func(v *kv3.Value, file File) {
		if child := c.node(v, file, n, depth+1); child != nil {
			n.Children = append(n.Children, child)
		}
	}
	if child := n.source.Get("child"); child != nil && child.Kind == kv3.Table && is(Decorator, Condition) {
		add(child, file)
	}
	if children := n.source.Get("children"); children != nil && children.Kind == kv3.Array && is(Composite) {
		for i := range children.Items {
			add(&children.Items[i], file)
		}
	}
	if n.Def != nil && is(Subtree) && !c.refused {
		name := n.source.Get("file")
		if root, module := c.open(name.Text, ModuleFile, file.at(name.Pos), &n.Where); root != nil {
			add(root, module)
		}
	}
	if len(n.Children) == 1 && !is(Composite) {
		n.child = n.Children[0]
	}
}

func (c *compiler) build(n *Node, args Args) {
	def := n.Def
	n.Behavior = def.Build(args)
	c.tree.Needs |= n.Needs
	n.negated = def.Class() == Condition && args.Bool("negated")
	n.plain = n.Start == nil && n.linkChildren == nil && n.Run == nil && (n.child == nil || n.child.plain)
	n.run, n.runID, n.runCost = n.Run, n.id, 1
	if n.selects {
		n.choices = n.Children
	}
	if below := n.child; !n.plain && n.Run == nil && below != nil {
		n.run, n.runID, n.runCost = below.run, below.runID, below.runCost+1
		n.choices = below.choices
	}
	n.watches = (def.passive || n.Start == nil && n.Run == nil) &&
		!slices.ContainsFunc(n.Children, func(c *Node) bool { return !c.watches })
	if def.Lacks != "" {
		c.report(Note, n.Where, fmt.Sprintf("%s: the game has no %s. %s", def.Name, def.Lacks, def.Doc))
	}
	if def.Cheat {
		c.report(Warning, n.Where, def.Name+" is a cheat: it works only in a sandbox, and rated play refuses the tree")
		if c.tree.cheat == nil {
			c.tree.cheat = n
		}
	}
}

// slot is where the blackboard keeps a name.
func (c *compiler) slot(name string, where Where) Slot {
	folded := strings.ToLower(name)
	slot, known := c.tree.slots[folded]
	if !known {
		slot = Slot(len(c.tree.names))
		c.tree.slots[folded] = slot
		c.tree.names = append(c.tree.names, printable(name))
		if slot > MaxNames {
			c.refuse(where, "the tree has more than %d different keys and names", MaxNames)
		}
	}
	return slot
}
