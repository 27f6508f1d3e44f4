package launcher

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
)

const maxManifest = 4 << 20

// A manifest is a package.json.
type manifest struct {
	Version      string            `json:"version"`
	Bin          json.RawMessage   `json:"bin"`
	Dependencies map[string]string `json:"dependencies"`
}

func packageFolder(root, name string) string { return filepath.Join(root, "node_modules", name) }

func readManifest(folder string) (m manifest, err error) {
	content, err := files.ReadRegular(filepath.Join(folder, "package.json"), maxManifest)
	if err != nil {
		return m, err
	}
	err = json.Unmarshal(bytes.TrimPrefix(content, []byte("\ufeff")), &m)
	return m, err
}

// bins returns the file of each of a package's programs. "bin" is either a table of them, or the only one.
func (m manifest) bins(packageName string) map[string]string {
	declared := mcp.As[map[string]string](m.Bin)
	if only := mcp.As[string](m.Bin); only != "" {
		declared = map[string]string{packageName: only}
	}
	bins := map[string]string{}
	for name, file := range declared {
		bins[path.Base(name)] = path.Clean(file)
	}
	return bins
}

// chooseBin follows npx: the program asked for, else the package's only one,
// else the one named after the package.
func chooseBin(r request, root string) (string, error) {
	for _, s := range r.specs {
		folder := packageFolder(root, s.name)
		m, _ := readManifest(folder)
		bins := m.bins(s.name)
		file := bins[r.bin]
		if r.bin == "" {
			file = bins[path.Base(s.name)]
			distinct := slices.Compact(slices.Sorted(maps.Values(bins)))
			if len(distinct) == 1 {
				file = distinct[0]
			} else if file == "" && len(distinct) > 1 {
				return "", unsupported(s.name+" has several programs", "choose one with npx --package "+s.name+" PROGRAM")
			}
		}
		if file == "" {
			continue
		}
		if bin, ok := fileInside(folder, file); ok {
			return bin, nil
		}
		return "", unsupported("the program of "+s.name+" is missing or lies outside the package",
			"if an install script makes it, install the package yourself, "+thenScan)
	}
	return "", unsupported("the program to run is not among those of "+r.String(), `check the command against "bin" in the package's package.json`)
}

// fileInside returns a file's path with links resolved, and whether it is still inside the folder.
func fileInside(folder, name string) (file string, ok bool) {
	folder, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return "", false
	}
	file, err = filepath.EvalSymlinks(filepath.Join(folder, name))
	return file, err == nil && strings.HasPrefix(file, folder+string(filepath.Separator)) && isRegular(file)
}

func isRegular(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Mode().IsRegular()
}

var nodeShebang = regexp.MustCompile(`^#!.*\bnode(?:js)?(?:\s|$)`)

func isJavaScript(file string) bool {
	if slices.Contains([]string{".js", ".mjs", ".cjs"}, filepath.Ext(file)) {
		return true
	}
	f, err := os.Open(file)
	if err != nil {
		return false
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, 256))
	return nodeShebang.Match(head)
}
