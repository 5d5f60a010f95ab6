package tree

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/arenad/arenad/games/botstrikes/kv3"
	"github.com/arenad/arenad/internal/hint/spell"
)

// A Source reads the file of a bundle that has a cleaned path, ignoring case.
type Source func(name string) ([]byte, error)

// CleanPath folds backslashes and doubled slashes, and refuses a path that could leave the bundle.
func CleanPath(name string) (string, error) {
	slashed := strings.ReplaceAll(name, `\`, "/")
	switch {
	case strings.HasPrefix(slashed, "/") || strings.Contains(slashed, ":"):
		return "", fmt.Errorf("the path %.80q is absolute, but paths start at the bundle's root", name)
	case slices.Contains(strings.Split(slashed, "/"), ".."):
		return "", fmt.Errorf("the path %.80q has \"..\", but paths stay inside the bundle", name)
	case name == "" || len(name) > maxText ||
		strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }):
		return "", fmt.Errorf("%.80q is not a usable path", name)
	}
	return path.Clean(slashed), nil
}

// FromFS reads a bundle from a file system.
func FromFS(fsys fs.FS) Source {
	return func(name string) ([]byte, error) {
		name, err := Find(fsys, name)
		if err != nil {
			return nil, err
		}
		// Opening a pipe or a device could block for ever.
		if info, err := fs.Stat(fsys, name); err != nil {
			return nil, err
		} else if !info.Mode().IsRegular() {
			return nil, errors.New("it is not a file")
		}
		file, err := fsys.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return io.ReadAll(io.LimitReader(file, kv3.MaxBytes+1))
	}
}

// Find returns a path as the file system spells it.
func Find(fsys fs.FS, name string) (string, error) {
	if _, err := fs.Stat(fsys, name); !errors.Is(err, fs.ErrNotExist) {
		return name, err
	}
	found := "."
	for part := range strings.SplitSeq(name, "/") {
		entries, err := fs.ReadDir(fsys, found)
		if err != nil {
			return "", err
		}
		var names []string
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, part) })
		if i < 0 {
			return "", fmt.Errorf("there is no %q%s", path.Join(found, part), spell.Hint(part, names))
		}
		found = path.Join(found, names[i])
	}
	return found, nil
}

// FileKind is what a KV3 file is for.
type FileKind string

// The kinds of file, as messages name them.
const (
	TreeFile   FileKind = `a tree (a table with "config" and "root")`
	ModuleFile FileKind = `a module (a table with "type")`
	ConfigFile FileKind = `a config (a table with "default")`
	OtherFile  FileKind = "neither a tree, a module nor a config"

	anyFile FileKind = ""
)

// KindOf tells the kinds of file apart.
func KindOf(root *kv3.Value) FileKind {
	switch {
	case root.Get("type") != nil:
		return ModuleFile
	case root.Get("root") != nil || root.Get("config") != nil:
		return TreeFile
	case root.Get("default") != nil:
		return ConfigFile
	}
	return OtherFile
}

// File reports on one inclusion of one file.
type File struct {
	c    *compiler
	name string
	from *Where
}

func (f File) at(pos kv3.Pos) Where { return Where{f.name, pos, f.from} }

// Report adds a diagnostic.
func (f File) Report(severity Severity, pos kv3.Pos, format string, args ...any) {
	f.c.report(severity, f.at(pos), fmt.Sprintf(format, args...))
}

// UnknownKeys warns of each member of a table that is none of the known ones.
func (f File) UnknownKeys(table *kv3.Value, owner string, known []string) {
	f.c.values += len(table.Items)
	for i := 0; i < len(table.Items) && !f.c.saturated(); i++ {
		if member := &table.Items[i]; indexFold(known, member.Key) < 0 {
			f.Report(Warning, member.KeyPos, "%s has no key %.60q%s", owner, member.Key, spell.Hint(member.Key, known))
		}
	}
}

// open parses a file, once however often it is included. It returns nil after an error. asker is
// the place that names the file.
func (c *compiler) open(name string, want FileKind, asker Where, from *Where) (*kv3.Value, File) {
	name, err := CleanPath(name)
	if err != nil {
		c.report(Error, asker, err.Error())
		return nil, File{}
	}
	file := File{c, name, from}
	folded := strings.ToLower(name)
	for at := from; at != nil; at = at.From {
		if want == ModuleFile && strings.EqualFold(at.File, name) {
			c.report(Error, asker, fmt.Sprintf("%s includes itself", name))
			return nil, file
		}
	}
	root, known := c.files[folded]
	if !known {
		root = c.parse(file, asker)
		c.files[folded] = root
	}
	if root != nil && want != anyFile && KindOf(root) != want {
		file.Report(Error, root.Pos, "this file is %s, but %s is needed here", KindOf(root), want)
		return nil, file
	}
	return root, file
}

func (c *compiler) parse(file File, asker Where) *kv3.Value {
	c.tree.Files = append(c.tree.Files, file.name)
	data, err := c.source(file.name)
	if err != nil {
		c.report(Error, asker, fmt.Sprintf("cannot read %s: %v", file.name, err))
		return nil
	}
	c.bytes += len(data)
	if c.bytes > MaxBytes || len(c.tree.Files) > MaxFiles {
		c.refuse(asker, "a tree may have at most %d files and %d bytes", MaxFiles, MaxBytes)
		return nil
	}
	root, warnings, err := kv3.Parse(file.name, data)
	if problem, failed := errors.AsType[*kv3.Problem](err); failed {
		file.Report(Error, problem.Pos, "%s", problem.Message)
		return nil
	}
	// Nodes keep their source for traces, so what no node reads takes memory too.
	c.parsed += countValues(root)
	if c.parsed > 2*maxValues {
		c.refuse(asker, "the tree's files hold more than %d values", 2*maxValues)
		return nil
	}
	for _, warning := range warnings {
		file.Report(Warning, warning.Pos, "%s", warning.Message)
	}
	return root
}

func countValues(v *kv3.Value) int {
	count := 1
	for i := range v.Items {
		count += countValues(&v.Items[i])
	}
	return count
}
