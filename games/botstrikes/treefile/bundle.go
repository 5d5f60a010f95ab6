package treefile

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/kv3"
	"github.com/arenad/arenad/games/botstrikes/tree"
)

// maxEntries leaves room for the folders and litter that zip programs add to tree.MaxFiles files.
const maxEntries = 4 * tree.MaxFiles

// loneName is what messages call a tree that is sent without a zip around it.
const loneName = "tree.kv3"

// LoadBundle compiles the tree in a zip file, or a lone tree file. entry is the tree's path in the
// zip, and may be empty if there is only one.
func LoadBundle(bundle []byte, entry string) (Loaded, error) {
	if len(bundle) > games.MaxBundleBytes {
		return Loaded{}, fmt.Errorf("the bundle is larger than the limit of %d bytes", games.MaxBundleBytes)
	}
	if !bytes.HasPrefix(bundle, []byte("PK")) {
		return loadLone(bundle)
	}
	archive, err := zip.NewReader(bytes.NewReader(bundle), int64(len(bundle)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return Loaded{}, fmt.Errorf("the bundle is a damaged zip file: %w", err)
	}
	names, err := listFiles(archive)
	if err != nil {
		return Loaded{}, err
	}
	if entry == "" {
		entry, err = findTree(archive, names)
	} else {
		entry, err = findEntry(archive, names, entry)
	}
	if err != nil {
		return Loaded{}, err
	}
	folder := func(dir string) fs.FS {
		sub, _ := fs.Sub(archive, dir) // dir is a clean path
		return sub
	}
	data, _ := tree.FromFS(archive)(entry) // compiling reports the error
	root := findRoot(entry, data, path.Dir, folder)
	return compile(tree.FromFS(folder(root)), strings.TrimPrefix(entry, root+"/")), nil
}

func loadLone(data []byte) (Loaded, error) {
	if _, _, err := kv3.Parse(loneName, data); err != nil {
		return Loaded{}, fmt.Errorf("the bundle is neither a zip file nor a KV3 file: %w", err)
	}
	return compile(func(name string) ([]byte, error) {
		if name != loneName {
			return nil, errors.New("only the tree was sent; put it in a zip file with its config and modules")
		}
		return data, nil
	}, loneName), nil
}

// listFiles checks the archive's directory, before anything is unpacked, and lists its KV3 files.
func listFiles(archive *zip.Reader) (names []string, err error) {
	if len(archive.File) > maxEntries {
		return nil, fmt.Errorf("the bundle has %d entries, and the limit is %d", len(archive.File), maxEntries)
	}
	var total uint64
	seen := map[string]bool{}
	for _, file := range archive.File {
		name, err := tree.CleanPath(file.Name)
		switch folded := strings.ToLower(name); {
		case err != nil:
			return nil, err
		case file.Mode().IsDir() || strings.HasSuffix(file.Name, `\`):
			continue
		case !file.Mode().IsRegular():
			return nil, fmt.Errorf("%s is a link or a device, and a bundle holds only files", name)
		case file.Flags&1 != 0:
			return nil, fmt.Errorf("%s is encrypted", name)
		case file.UncompressedSize64 > kv3.MaxBytes:
			return nil, fmt.Errorf("%s unpacks to more than the limit of %d bytes for a file", name, kv3.MaxBytes)
		case seen[folded]:
			return nil, fmt.Errorf("the bundle has %s twice; paths ignore case", name)
		default:
			seen[folded], file.Name = true, name // the archive's index is built from these on first use
			// macOS adds a ._NAME beside each file.
			if path.Ext(folded) == ".kv3" && !strings.HasPrefix(path.Base(name), "._") {
				names = append(names, name)
			}
		}
		total += file.UncompressedSize64
		if total > tree.MaxBytes || len(names) > tree.MaxFiles {
			return nil, fmt.Errorf("the bundle is over the limit of %d KV3 files and %d bytes unpacked",
				tree.MaxFiles, tree.MaxBytes)
		}
	}
	return names, nil
}

// findTree picks the only file that is a tree.
func findTree(archive fs.FS, names []string) (string, error) {
	var trees []string
	var firstErr error
	for _, name := range names {
		data, err := tree.FromFS(archive)(name)
		var root *kv3.Value
		if err != nil {
			err = fmt.Errorf("cannot read %s: %w", name, err)
		} else {
			root, _, err = kv3.Parse(name, data)
			if tree.KindOf(root) == tree.TreeFile {
				trees = append(trees, name)
			}
		}
		if firstErr == nil {
			firstErr = err
		}
	}
	switch {
	case len(trees) == 1:
		return trees[0], nil
	case len(trees) > 1:
		return "", fmt.Errorf("the bundle has several trees, so name one of them:\n  %s", strings.Join(trees, "\n  "))
	case firstErr != nil:
		return "", firstErr
	}
	return "", fmt.Errorf("no .kv3 file in the bundle is %s", tree.TreeFile)
}

// findEntry finds a file by its path, or by the end of it.
func findEntry(archive fs.FS, names []string, entry string) (string, error) {
	entry, err := tree.CleanPath(entry)
	if err != nil {
		return "", err
	}
	found, err := tree.Find(archive, entry)
	if err == nil {
		return found, nil
	}
	var matches []string
	for _, name := range names {
		if strings.HasSuffix(strings.ToLower(name), "/"+strings.ToLower(entry)) {
			matches = append(matches, name)
		}
	}
	if len(matches) == 0 {
		return "", fmt.Errorf("in the bundle, %w", err)
	}
	return findTree(archive, matches)
}
