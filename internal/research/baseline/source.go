package baseline

import (
	"context"
	"io/fs"
	"path"
	"regexp"
	"slices"

	"github.com/sandboxscan/sandboxscan"
)

// An input is a file for a scanner.
type input struct {
	// path is the file's own, and shownAs the one that the scanner sees.
	path, shownAs string
	content       []byte
}

type language string

const (
	javaScript language = "JavaScript"
	python     language = "Python"
)

var languages = map[string]language{
	".js": javaScript, ".mjs": javaScript, ".cjs": javaScript, ".jsx": javaScript, ".ts": javaScript, ".tsx": javaScript, ".py": python,
}

// noCode matches TypeScript's declarations and source maps.
var noCode = regexp.MustCompile(`\.d\.[cm]?ts$|\.map$`)

// A reader says what a scanner can read of a tool's source.
type reader struct {
	languages []language
	// show returns the path under which to show a file, or "" to leave it out.
	show func(path string) string
}

func (r reader) gather(_ context.Context, tool sandboxscan.Tool, _ sandboxscan.World) (inputs []input, unreadable string, err error) {
	if tool.Source == nil {
		return nil, "the scanner reads source code, and the tool has none", nil
	}
	sizes := map[language]int{}
	err = fs.WalkDir(tool.Source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || noCode.MatchString(name) {
			return err
		}
		content, err := fs.ReadFile(tool.Source, name)
		sizes[languages[path.Ext(name)]] += len(content)
		if shownAs := r.show(name); shownAs != "" {
			inputs = append(inputs, input{name, shownAs, content})
		}
		return err
	})
	// One build script in another language must not pass for the tool.
	main := javaScript
	if sizes[python] > sizes[javaScript] {
		main = python
	}
	switch {
	case sizes[main] > 0 && !slices.Contains(r.languages, main):
		unreadable = "the scanner does not read " + string(main)
	case !slices.ContainsFunc(inputs, func(in input) bool { return languages[path.Ext(in.path)] == main }):
		unreadable = "the tool's source has no code that the scanner reads"
	}
	return inputs, unreadable, err
}

// baseIf returns the last part of a path that has one of some extensions. Without its folders,
// a scanner does not skip dist or build, where a published package has its code.
func baseIf(name string, extensions ...string) string {
	if !slices.Contains(extensions, path.Ext(name)) {
		return ""
	}
	return path.Base(name)
}

// asPlainJS is for a scanner that would pass over .mjs and .cjs.
func asPlainJS(name string) string {
	if extension := path.Ext(name); extension == ".mjs" || extension == ".cjs" {
		return name + ".js"
	}
	return name
}
