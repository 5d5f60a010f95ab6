package plugin

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"text/tabwriter"

	"github.com/arenad/arenad/games/botstrikes/house"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/treebot"
	"github.com/arenad/arenad/games/botstrikes/treefile"
	"github.com/arenad/arenad/plugin/toolkit"
)

type treeCommand struct {
	Check     treeCheckCommand     `cmd:"" help:"Find the mistakes in tree files. Exits 1 on an error."`
	Trace     treeTraceCommand     `cmd:"" help:"Play a tree, and show which branch runs and why the others fail."`
	Init      treeInitCommand      `cmd:"" help:"Write the house bots' trees to a folder, to start from."`
	Points    treePointsCommand    `cmd:"" help:"List a map's named points, in a tree's coordinates."`
	Reference treeReferenceCommand `cmd:"" help:"Print every node type and key, in Markdown."`
}

type treeRootFlag struct {
	Root string `type:"existingdir" placeholder:"DIR" help:"The folder at which the paths in a tree start (default: the nearest one above the file that has them)."`
}

type treeCheckCommand struct {
	treeRootFlag
	Map    string   `default:"kiln" placeholder:"NAME|FILE" help:"The map against which positions are checked (default: ${default})."`
	Rated  bool     `help:"Refuse the cheating nodes, as the ladder does."`
	Strict bool     `help:"Exit 1 on a warning too."`
	Files  []string `arg:"" name:"file" help:"Trees, modules, configs or zip bundles."`
}

func (c *treeCheckCommand) Run() error {
	arena, err := maps.Load(c.Map)
	if err != nil {
		return err
	}
	failed := 0
	for _, file := range c.Files {
		if !c.check(file, arena) {
			failed++
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d files did not pass", failed, len(c.Files))
	}
	return nil
}

func (c *treeCheckCommand) check(file string, arena *maps.Map) (passed bool) {
	loaded := treefile.Check(file, c.Root)
	diagnostics := loaded.Diagnostics
	if loaded.Tree != nil {
		diagnostics = append(diagnostics, treebot.CheckPlaces(loaded.Tree, arena)...)
		if refusal, cheats := errors.AsType[tree.Diagnostic](loaded.Tree.CheckRated()); cheats && c.Rated {
			diagnostics = append(diagnostics, refusal)
		}
	}
	var counts [tree.Error + 1]int
	for _, diagnostic := range diagnostics {
		counts[diagnostic.Severity]++
		fmt.Println(diagnostic.Error())
	}
	if counts[tree.Error] > 0 {
		fmt.Printf("%s: refused, with %s\n", file, toolkit.Counted(counts[tree.Error], "error"))
		return false
	}
	fmt.Printf("%s: ok, %s, %s\n", file, describeChecked(loaded.Tree), toolkit.Counted(counts[tree.Warning], "warning"))
	return !c.Strict || counts[tree.Warning] == 0
}

func describeChecked(t *tree.Tree) string {
	size := toolkit.Counted(len(t.Nodes), "node") + " in " + toolkit.Counted(len(t.Files), "file")
	switch t.Kind {
	case tree.ModuleFile:
		return "a module of " + size
	case tree.ConfigFile:
		return "a config"
	}
	return size
}

type treeInitCommand struct {
	Dir string `arg:"" optional:"" default:"." help:"The folder in which to make house/."`
}

func (c *treeInitCommand) Run() error {
	dir := filepath.Join(c.Dir, house.Folder)
	if _, err := os.Stat(dir); err == nil {
		return fmt.Errorf("%s exists already", dir)
	}
	if err := os.CopyFS(dir, house.Files); err != nil {
		return err
	}
	fmt.Printf("Wrote %s. Start with %s.\n", dir, filepath.Join(dir, "first.kv3"))
	return nil
}

type treePointsCommand struct {
	Map string `arg:"" optional:"" default:"kiln" help:"A built-in map or a .bsm file."`
}

func (c *treePointsCommand) Run() error {
	arena, err := maps.Load(c.Map)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "NAME\tPOSITION\tFACING")
	for _, point := range treebot.Landmarks(arena) {
		fmt.Fprintf(table, "%s\t\"%v\"\t\"%v\"\n", point.Name, point.Position, point.Angles)
	}
	return table.Flush()
}

type treeReferenceCommand struct{}

func (treeReferenceCommand) Run() error {
	_, err := fmt.Print(treebot.Reference())
	return err
}
