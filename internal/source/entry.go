package source

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/source/tree"
)

type noSource struct{}

func (noSource) Error() string { return "it is not written in JavaScript, TypeScript or Python" }
func (noSource) Unwrap() error { return errors.ErrUnsupported }

var errNoSource error = noSource{}

var languages = map[string]tree.Language{
	".js": tree.JavaScript, ".mjs": tree.JavaScript, ".cjs": tree.JavaScript, ".jsx": tree.JavaScript,
	".ts": tree.JavaScript, ".mts": tree.JavaScript, ".cts": tree.JavaScript, ".tsx": tree.JavaScript, ".py": tree.Python,
}

var interpreter = regexp.MustCompile(`^#![^\n]*\b(?:(python)|node|tsx|bun)`)

// LanguageOf goes by a file's extension or its first line, and returns "" for any other kind of file.
func LanguageOf(path string) tree.Language {
	const longestLine = 512
	if language := languages[filepath.Ext(path)]; language != "" || !isFile(path) {
		return language
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, longestLine))
	switch match := interpreter.FindSubmatch(start); {
	case match == nil:
		return ""
	case match[1] != nil:
		return tree.Python
	}
	return tree.JavaScript
}

func languageOf(code sandboxscan.Code) tree.Language {
	if code.Module != "" {
		return tree.Python
	}
	return LanguageOf(code.Entry)
}

// Complete finds the file with which a project starts, if the entry is its folder. The error matches
// [errors.ErrUnsupported] if the entry is a file in no language that is read.
func Complete(code sandboxscan.Code) (sandboxscan.Code, error) {
	if info, err := os.Stat(code.Entry); err == nil && info.IsDir() {
		folder := code.Entry
		m := manifestIn(folder)
		code.Entry, code.Module = m.entryIn(folder), m.script
		if code.Entry != "" {
			code.Module = ""
		}
		if code.Entry+code.Module == "" {
			return code, fmt.Errorf("no package.json or pyproject.toml in %s names a file that is there, and it has no index, main or server; name the server's first file", folder)
		}
	}
	if languageOf(code) == "" {
		return code, errNoSource
	}
	return code, nil
}

// At returns the code of a server's first file, or of its project's folder.
func At(path string) (code sandboxscan.Code, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return code, files.Cause(err)
	}
	code.Entry = files.Real(path)
	code.Dir = code.Entry
	if !info.IsDir() {
		code.Dir = filepath.Dir(code.Entry)
	}
	code.Paths = []string{code.Dir}
	home, _ := os.UserHomeDir() // without one, no folder is ruled out
	for folder := code.Dir; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		isShared := files.Within(files.Real(home), folder) || slices.Contains(rules.Mounts("shared"), folder)
		if found := manifestIn(folder).Package; code.Package.Name == "" && found.Name != "" && !isShared {
			code.Package, code.Dir, code.Paths[0] = found, folder, folder
		}
		// Node looks for packages in every folder above.
		if modules := files.Real(filepath.Join(folder, "node_modules")); filepath.Base(modules) == "node_modules" {
			code.Paths = append(code.Paths, modules)
		}
	}
	return Complete(code)
}
