// Package treefile finds behavior trees where people keep them: in folders and in zip files.
package treefile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/arenad/arenad/games/botstrikes/house"
	"github.com/arenad/arenad/games/botstrikes/kv3"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/treebot"
)

// Loaded is the outcome of compiling a tree.
type Loaded struct {
	Tree        *tree.Tree // nil after an error
	Diagnostics []tree.Diagnostic

	root  string   // the folder that its paths start at
	files []string // those paths
}

// Err joins the errors among the diagnostics.
func (l *Loaded) Err() error {
	var all []error
	for _, diagnostic := range l.Diagnostics {
		if diagnostic.Severity == tree.Error {
			all = append(all, diagnostic)
		}
	}
	return errors.Join(all...)
}

// compiler is the library's Compile or Check.
type compiler func(tree.Source, string) (*tree.Tree, []string, []tree.Diagnostic)

func compile(source tree.Source, name string) Loaded {
	return compileWith(treebot.Library().Compile, source, name)
}

func compileWith(run compiler, source tree.Source, name string) Loaded {
	compiled, files, diagnostics := run(house.Under(source), name)
	return Loaded{Tree: compiled, Diagnostics: diagnostics, files: files}
}

// Load compiles a tree file or a zip bundle. root is the folder that the paths in it start at; if empty, it is the
// nearest one above the file in which such a path exists. file may be relative to root, or name a
// built-in tree.
func Load(file, root string) Loaded { return load(treebot.Library().Compile, file, root) }

// Check is Load, except that the file may also be a module or a config.
func Check(file, root string) Loaded { return load(treebot.Library().Check, file, root) }

func load(run compiler, file, root string) Loaded {
	if strings.EqualFold(filepath.Ext(file), ".zip") {
		return loadZip(file)
	}
	if filepath.IsLocal(file) && (!exists(file) || root != "" && exists(filepath.Join(root, file))) {
		source := tree.FromFS(os.DirFS(filepath.Clean(root)))
		loaded := compileWith(run, source, filepath.ToSlash(filepath.Clean(file)))
		loaded.root = root
		return loaded
	}
	file, _ = filepath.Abs(file) // it fails only without a working directory
	data, readErr := readFile(file)
	if root == "" {
		root = findRoot(file, data, filepath.Dir, os.DirFS)
	}
	root, _ = filepath.Abs(root)
	name, err := filepath.Rel(root, file)
	if err != nil || !filepath.IsLocal(name) {
		name = filepath.Base(file)
	}
	name, inRoot := filepath.ToSlash(name), tree.FromFS(os.DirFS(root))
	loaded := compileWith(run, func(path string) ([]byte, error) {
		if path == name {
			return data, readErr // it may lie outside the root
		}
		return inRoot(path)
	}, name)
	loaded.root = root
	return loaded
}

func loadZip(file string) (loaded Loaded) {
	bundle, err := readFile(file)
	if err == nil {
		loaded, err = LoadBundle(bundle, "")
	}
	if err != nil {
		loaded.Diagnostics = []tree.Diagnostic{{
			Severity: tree.Error, Where: tree.Where{File: file}, Message: err.Error(),
		}}
	}
	return loaded
}

// readFile reads one byte more than any tree file or bundle may have.
func readFile(file string) ([]byte, error) {
	return tree.FromFS(os.DirFS(filepath.Dir(file)))(filepath.Base(file))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// findRoot is the nearest folder above a tree file in which a path that it names exists, or else the
// file's own.
func findRoot(file string, data []byte, parent func(string) string, open func(dir string) fs.FS) string {
	const mostPaths = 8
	parsed, _, _ := kv3.Parse(file, data)
	var paths []string
	var collect func(*kv3.Value)
	collect = func(v *kv3.Value) {
		if v.Kind == kv3.String && (strings.EqualFold(v.Key, "config") || strings.EqualFold(v.Key, "file")) {
			name, err := tree.CleanPath(v.Text)
			if err == nil && len(paths) < mostPaths && !slices.Contains(paths, name) {
				paths = append(paths, name)
			}
		}
		for i := range v.Items {
			collect(&v.Items[i])
		}
	}
	if parsed != nil {
		collect(parsed)
	}
	for below, dir := file, parent(file); dir != below; below, dir = dir, parent(dir) {
		for _, name := range paths {
			if _, err := tree.Find(open(dir), name); err == nil {
				return dir
			}
		}
	}
	return parent(file)
}

// Watcher keeps the latest version of a tree that loads.
type Watcher struct {
	file, root string
	accept     func(Loaded) error
	current    atomic.Pointer[tree.Tree]
	last       Loaded
	stamp      string
}

// NewWatcher loads a tree. accept sees every version, and must refuse one that has errors.
func NewWatcher(file, root string, accept func(Loaded) error) (*Watcher, error) {
	w := &Watcher{file: file, root: root, accept: accept}
	return w, w.load()
}

// Tree is the version in use. It never blocks.
func (w *Watcher) Tree() *tree.Tree { return w.current.Load() }

// Run polls until ctx ends, and reports each version that is refused.
func (w *Watcher) Run(ctx context.Context, refused func(error)) {
	const every = 250 * time.Millisecond
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if err := w.Poll(); err != nil {
				refused(err)
			}
		}
	}
}

// Poll loads the tree again if one of its files has changed.
func (w *Watcher) Poll() error {
	if w.describeFiles() == w.stamp {
		return nil
	}
	return w.load()
}

func (w *Watcher) load() error {
	// The files are described before they are read, so that a save in between is seen next time.
	for known := []string(nil); known == nil || !slices.Equal(known, w.last.files); {
		known, w.stamp = append([]string{}, w.last.files...), w.describeFiles()
		w.last = Load(w.file, w.root)
	}
	if err := w.accept(w.last); err != nil {
		return err
	}
	w.current.Store(w.last.Tree)
	return nil
}

func (w *Watcher) describeFiles() string {
	var stamp strings.Builder
	describe := func(path string) {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(&stamp, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	describe(w.file)
	root := filepath.Clean(w.last.root)
	for _, name := range w.last.files {
		if name, err := tree.Find(os.DirFS(root), name); err == nil {
			describe(filepath.Join(root, name))
		}
	}
	return stamp.String()
}
