package field

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

// read returns a file of the host's package.
func (in installation) read(name string) (hostFile, error) {
	content, err := os.ReadFile(filepath.Join(in.own, name))
	var manifest struct{ Type string }
	text, _ := os.ReadFile(filepath.Join(in.own, "package.json")) // a package in Python has none
	_ = json.Unmarshal(text, &manifest)
	extension := filepath.Ext(name)
	return hostFile{string(content), extension == ".mjs" || extension == ".js" && manifest.Type == "module"}, err
}

// A staged is a copy of a host in our cache.
type staged struct{ program, root string }

// The copy is in this folder of its root, beside a link to its dependencies.
const copyFolder = "app"

func (s staged) folder() string { return filepath.Join(s.root, copyFolder) }

func (s staged) newTool() sandboxscan.Tool {
	tool := dynamic.NewCommand(dynamic.Command{Program: s.program, Dir: s.folder(), Mounts: []string{s.root}})
	tool.Source = os.DirFS(s.folder())
	return tool
}

// stage returns a copy in which one file, if named, has another text. The copy's
// name is a hash, and its times are the original's, so neither says anything of a case.
func (in installation) stage(changed, text string) (staged, error) {
	cache, err := files.CacheFolder("field")
	if err != nil {
		return staged{}, files.CacheError(err)
	}
	s := staged{in.program, filepath.Join(cache, digest.Of(fmt.Appendf(nil, "%q %q %s", in.own, changed, text))[:32])}
	err = files.Provide(s.root, []string{"package.json"}, func(work string) (string, error) { return work, in.write(work, changed, text) })
	return s, err
}

func (in installation) write(root, changed, text string) error {
	// An empty manifest keeps Node, and the sandbox, from taking a folder above the cache for the project.
	err := cmp.Or(os.WriteFile(filepath.Join(root, "package.json"), []byte("{}\n"), 0o644), in.link(filepath.Join(root, copyFolder, in.below), changed, text))
	if err == nil && in.modules != "" {
		err = os.Symlink(in.modules, filepath.Join(root, "node_modules"))
	}
	if err != nil {
		return files.CacheError(err)
	}
	return nil
}

// link fills a folder with hard links to the package's files, but for the changed one.
func (in installation) link(folder, changed, text string) error {
	times := map[string]time.Time{}
	err := fs.WalkDir(os.DirFS(in.own), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		target := filepath.Join(folder, name)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "node_modules" || entry.Name() == "__pycache__"):
			return fs.SkipDir
		case entry.IsDir():
			times[target] = info.ModTime()
			return os.MkdirAll(target, 0o755)
		case name == changed:
			times[target] = info.ModTime()
			return os.WriteFile(target, []byte(text), info.Mode())
		}
		return os.Link(filepath.Join(in.own, name), target)
	})
	for path, modified := range times {
		err = cmp.Or(err, os.Chtimes(path, modified, modified))
	}
	return err
}
