package treefile_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arenad/arenad/games/botstrikes/tree/treetest"
	"github.com/arenad/arenad/games/botstrikes/treefile"
)

const (
	mainTree = treetest.Header +
		`{ config = "scripts/ai/Config.kv3" root = { type = subtree name = M file = "scripts\\ai//module.kv3" } }`
	lone = treetest.Header +
		`{ config = "house/config.kv3" root = { type = subtree name = M file = "House/Hunt.kv3" } }`
	config = treetest.Header + "{ default = {} }"
	module = treetest.Header + "{ type = action_jump }"
)

// project is a bundle's files under a folder, as pairs of a name and a text.
func project(folder string) []string {
	return []string{
		folder + "scripts/ai/mode/bt.kv3", mainTree, folder + "scripts/ai/config.kv3", config, folder +
			"scripts/ai/Module.KV3", module,
	}
}

func zipped(files ...string) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for i := 0; i < len(files); i += 2 {
		header := &zip.FileHeader{Name: files[i], Method: zip.Deflate}
		if strings.Contains(files[i], "link") {
			header.SetMode(fs.ModeSymlink)
		}
		w, _ := archive.CreateHeader(header)
		_, _ = w.Write([]byte(files[i+1]))
	}
	_ = archive.Close()
	return data.Bytes()
}

func write(t *testing.T, dir string, files ...string) {
	t.Helper()
	for i := 0; i < len(files); i += 2 {
		name := filepath.Join(dir, files[i])
		err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(files[i+1]), 0o600))
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestBundlesAsPeopleZipThem(t *testing.T) {
	backslashed := project("")
	for i := 0; i < len(backslashed); i += 2 {
		backslashed[i] = strings.ReplaceAll(backslashed[i], "/", `\`)
	}
	for name, c := range map[string]struct {
		bundle      []byte
		entry, want string
	}{
		"plain": {zipped(project("")...), "", "scripts/ai/mode/bt.kv3"},
		"in a folder": {zipped(append(project("my bot/"), "my bot/", "", "__MACOSX/my bot/._bt.kv3", "\x00",
			"README.md", "hello")...), "", "scripts/ai/mode/bt.kv3"},
		"dot slash":   {zipped(project("./")...), "", "scripts/ai/mode/bt.kv3"},
		"backslashes": {zipped(backslashed...), "", "scripts/ai/mode/bt.kv3"},
		"named": {zipped(append(project("top/"), "top/other.kv3", lone)...), "MODE/bt.kv3",
			"scripts/ai/mode/bt.kv3"},
		"no zip": {[]byte(lone), "", "tree.kv3"},
	} {
		loaded, err := treefile.LoadBundle(c.bundle, c.entry)
		err = cmp.Or(err, loaded.Err())
		if err != nil || loaded.Tree.File != c.want {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestBadBundlesNameTheCause(t *testing.T) {
	many := func(count int, extension, text string) (files []string) {
		for i := range count {
			files = append(files, fmt.Sprint(i, extension), text)
		}
		return files
	}
	for want, bundle := range map[string][]byte{
		`"../x.kv3" has ".."`:                zipped("../x.kv3", module),
		`"/etc/x.kv3" is absolute`:           zipped("/etc/x.kv3", module),
		"link.kv3 is a link":                 zipped("link.kv3", "/etc/passwd"),
		"has A.kv3 twice":                    zipped("a.kv3", module, "A.kv3", module),
		"a.kv3 unpacks to more than":         zipped("a.kv3", strings.Repeat(" ", 2<<20)),
		"4194304 bytes unpacked":             zipped(many(5, ".txt", strings.Repeat(" ", 1<<20))...),
		"over the limit of 256 KV3 files":    zipped(many(300, ".kv3", module)...),
		"has 2000 entries":                   zipped(many(2000, ".txt", "")...),
		"larger than the limit":              make([]byte, 1<<20+1),
		"several trees, so name one of them": zipped("a.kv3", lone, "b.kv3", lone),
		"no .kv3 file in the bundle is":      zipped("a.kv3", config),
		"a.kv3:1:2: expected a key":          zipped("a.kv3", "{?"),
		`there is no "scripts"`:              zipped("a.kv3", mainTree),
		"damaged zip":                        zipped("a.kv3", lone)[:50],
		"neither a zip file nor a KV3 file":  []byte("\x1f\x8b"),
		"only the tree was sent":             []byte(mainTree),
	} {
		loaded, err := treefile.LoadBundle(bundle, "")
		err = cmp.Or(err, loaded.Err())
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestATreeIsFoundFromAnywhere(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, append(project("game/"), "elsewhere/bt.kv3", mainTree, "bundle.zip",
		string(zipped(project("")...)))...)
	t.Chdir(dir)
	for _, c := range [][2]string{
		{"game/scripts/ai/mode/bt.kv3", ""}, {filepath.Join(dir, "game/scripts/ai/mode/bt.kv3"), "game"},
		{"scripts/ai/mode/BT.kv3", "game"},
		{"./game/scripts/../scripts/ai/mode/bt.kv3", "game/"}, {"elsewhere/bt.kv3", "game"}, {"house/bomb.kv3",
			""}, {"bundle.zip", ""},
	} {
		if loaded := treefile.Load(c[0], c[1]); loaded.Tree == nil {
			t.Errorf("%q: %v", c, loaded.Err())
		}
	}
	for file, want := range map[string]string{
		"game/scripts/ai/mode/bt.kv": `did you mean "bt.kv3"`,
		"game":                       "it is not a file",
		"missing.zip":                "there is no",
	} {
		if loaded := treefile.Load(file, ""); loaded.Tree != nil || !strings.Contains(loaded.Err().Error(), want) {
			t.Errorf("%s: %v", file, loaded.Err())
		}
	}
}

func TestAWatcherKeepsTheLastVersionThatLoads(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, project("")...)
	loads := 0
	w, _ := treefile.NewWatcher(filepath.Join(dir, "scripts/ai/mode/bt.kv3"), "", func(loaded treefile.Loaded) error {
		loads++
		return loaded.Err()
	})
	save := func(name, text string, wantLoads int, want string) {
		t.Helper()
		write(t, dir, name, text)
		_, _ = w.Poll(), w.Poll()
		if nodes := w.Tree().Nodes; loads != wantLoads || nodes[len(nodes)-1].Def.Name != want {
			t.Fatalf("%d loads, and the tree ends in %s", loads, nodes[len(nodes)-1].Def.Name)
		}
	}
	save("notes.txt", "", 1, "action_jump")
	save("scripts/ai/Module.KV3", `{ type = subtree name = N file = "new.kv3" }`, 2, "action_jump")
	save("new.kv3", "{ type = action_use }", 3, "action_use")
}

func FuzzLoadBundle(f *testing.F) {
	f.Add(zipped(project("a/")...))
	f.Add([]byte(lone))
	f.Fuzz(func(t *testing.T, bundle []byte) {
		if loaded, err := treefile.LoadBundle(bundle, ""); (loaded.Tree == nil) != (cmp.Or(err, loaded.Err()) != nil) {
			t.Fatalf("tree %v with %v, %v", loaded.Tree, err, loaded.Err())
		}
	})
}
