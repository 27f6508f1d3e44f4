package scan

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/config"
	"github.com/sandboxscan/sandboxscan/internal/files"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// A candidate is something to scan, or a path that led to nothing.
type candidate struct {
	name     string
	disabled bool
	scan     func(context.Context, scanner, *Target) error
}

func failed(name string, err error) candidate {
	return candidate{name: name, scan: func(context.Context, scanner, *Target) error { return err }}
}

// moduleAt reads the file only when its turn comes.
func moduleAt(path string) candidate {
	return candidate{name: path, scan: func(ctx context.Context, s scanner, target *Target) error {
		module, err := wasm.ReadFile(path)
		if err != nil {
			return err
		}
		return s.scanModule(ctx, module, target)
	}}
}

func findTargets(paths []string, seed uint64) (found []candidate) {
	for _, path := range paths {
		switch info, err := os.Stat(path); {
		case err == nil && info.IsDir():
			found = append(found, modulesUnder(path)...)
		case err != nil && slices.Contains(rules.View("interpreter"), strings.TrimRight(path, "0123456789.")), err == nil && slices.Contains(rules.View("code"), filepath.Ext(path)):
			found = append(found, failed(path, errors.New("not a module, a config or a tool list; to scan a server, put its command after --, as in: scan -- node server.js")))
		case err != nil || isModuleName(path):
			found = append(found, moduleAt(path))
		default:
			found = append(found, byContent(path, seed)...)
		}
	}
	return found
}

func isModuleName(path string) bool { return strings.EqualFold(filepath.Ext(path), ".wasm") }

const maxDocument = 32 << 20

var documentStart = regexp.MustCompile(`^\s*(\{|\[|/[/*]|` + "```" + `)|(?m)^\s*\[?"?mcp_?[sS]ervers`)

// byContent reads a file at once, since it may be a pipe, and a config is several targets.
func byContent(path string, seed uint64) []candidate {
	content, err := wasm.ReadFile(path)
	if err != nil {
		return []candidate{failed(path, err)}
	}
	named := slices.Contains([]string{".json", ".jsonc", ".jsonl", ".toml"}, strings.ToLower(filepath.Ext(path)))
	if named && len(content) > maxDocument {
		return []candidate{failed(path, fmt.Errorf("larger than %d MiB, which is the limit for a config or a tool list", maxDocument>>20))}
	}
	text := ""
	if len(content) <= maxDocument {
		text, _ = files.Text(content) // config says what is wrong with it
	}
	if !named && !documentStart.MatchString(text) {
		return []candidate{{name: path, scan: func(ctx context.Context, s scanner, target *Target) error { return s.scanModule(ctx, content, target) }}}
	}
	servers, err := config.Parse(path, content, seed)
	if err == nil {
		return configEntries(path, servers)
	}
	if items, ok := mcp.ParseSaved(text); ok {
		if i := slices.IndexFunc(items, func(item mcp.Item) bool { return item.Name == "" }); i >= 0 {
			return []candidate{failed(path, fmt.Errorf("entry %d of the list is no definition with a name; save the list again", i+1))}
		}
		return []candidate{{name: path, scan: func(_ context.Context, s scanner, target *Target) error {
			s.scanSaved(items, target)
			return nil
		}}}
	}
	if errors.Is(err, config.ErrNotConfig) {
		err = fmt.Errorf("%w; nor is it a saved tools/list result, which has a list named tools", err)
	}
	return []candidate{failed(path, err)}
}

func modulesUnder(folder string) (found []candidate) {
	// Each error becomes a candidate, so the walk itself cannot fail.
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, name)
		switch {
		case err != nil:
			found = append(found, failed(path, fmt.Errorf("cannot be listed: %w; check its permissions", files.Cause(err))))
		case entry.IsDir() || !isModuleName(name):
		case isSpecial(path):
			// Opening a pipe that nobody named would wait for ever.
			found = append(found, failed(path, errors.New("not a regular file; move it out of the folder")))
		default:
			found = append(found, moduleAt(path))
		}
		return nil
	})
	if len(found) == 0 {
		return []candidate{failed(folder, errors.New("the folder holds no .wasm file; give a module, or a folder of modules"))}
	}
	return found
}

func isSpecial(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}
