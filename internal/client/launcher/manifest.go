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
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
)

const maxManifest, maxLock = 4 << 20, 64 << 20

// A manifest is a package.json.
type manifest struct {
	version                       string
	bin                           json.RawMessage
	dependencies, scripts, config mcp.Object
	// noGyp says that a binding.gyp is not to be built.
	noGyp bool
}

// parseManifest matches keys exactly, as npm does. A struct's tags would let "Scripts" cover "scripts".
func parseManifest(content []byte) (manifest, error) {
	var o mcp.Object
	err := json.Unmarshal(bytes.TrimPrefix(content, []byte("\ufeff")), &o)
	return manifest{o.Text("version"), o["bin"], o.Object("dependencies"), o.Object("scripts"), o.Object("config"), string(o["gypfile"]) == "false"}, err
}

func packageFolder(root, name string) string { return filepath.Join(root, "node_modules", name) }

func readManifest(folder string) (m manifest, err error) {
	content, err := files.ReadRegular(filepath.Join(folder, "package.json"), maxManifest)
	if err != nil {
		return m, err
	}
	return parseManifest(content)
}

// A locked is what the registry said of a package, as npm recorded it.
type locked struct {
	Version          string          `json:"version"`
	Name             string          `json:"name"` // if it differs from that of its folder
	Bin              json.RawMessage `json:"bin"`
	InBundle         bool            `json:"inBundle"`
	HasInstallScript bool            `json:"hasInstallScript"`
}

// readLock returns the packages of a lock file by their folders, or none if it cannot be read.
func readLock(path string) map[string]locked {
	content, _ := files.ReadRegular(path, maxLock)
	return mcp.As[map[string]locked](mcp.As[mcp.Object](content)["packages"])
}

// bins returns the file of each of a package's programs. "bin" is either a table of them, or the only one.
func (m manifest) bins(packageName string) map[string]string {
	declared := mcp.As[map[string]string](m.bin)
	if only := mcp.As[string](m.bin); only != "" {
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
				names := quote.Shorten(table.Few(slices.Sorted(maps.Keys(bins)), 5), 200)
				return "", unsupported(s.name+" has several programs ("+names+")", "choose one, as in "+packagePrefix+s.String()+"#PROGRAM")
			} else if file == "" {
				return "", unsupported(s.name+` has no program ("bin" in its package.json), so there is no server to start`,
					"if it is a library, scan the server that uses it")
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
	return slices.Contains([]string{".js", ".mjs", ".cjs"}, filepath.Ext(file)) || nodeShebang.Match(head(file))
}

// head returns enough of a file to tell its interpreter, or nothing.
func head(file string) []byte {
	f, err := os.Open(file)
	if err != nil {
		return nil
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, 256))
	return start
}
