package javascript

import (
	"encoding/base64"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-sourcemap/sourcemap"

	"github.com/sandboxscan/sandboxscan/internal/base/crash"
	"github.com/sandboxscan/sandboxscan/internal/source/tree"
)

// places leads from an offset in a bundle to a line of a file, and from there through the file's own source map.
type places struct {
	files      tree.Files
	lineStarts []int
	ofBundle   *sourcemap.Consumer
	ofFile     map[string]func() *sourcemap.Consumer
	// names has the name of each file so far, by its source in the bundle's map.
	names sync.Map
}

func newPlaces(b bundle, files tree.Files) *places {
	p := &places{files: files, lineStarts: lineStarts(opening + b.Code), ofBundle: parseMap(b.Map), ofFile: map[string]func() *sourcemap.Consumer{}}
	for file, address := range b.Maps {
		p.ofFile[file] = sync.OnceValue(func() *sourcemap.Consumer { return p.readMap(file, address) })
	}
	return p
}

func lineStarts(text string) (starts []int) {
	at := 0
	for line := range strings.Lines(text) {
		starts, at = append(starts, at), at+len(line)
	}
	return starts
}

// parseMap returns nil for a map that is broken, since the lines of the file that runs will do.
func parseMap(text string) (parsed *sourcemap.Consumer) {
	_ = crash.AsError("a source map", func() (err error) {
		parsed, err = sourcemap.Parse("", []byte(text))
		return err
	})
	return parsed
}

func (p *places) readMap(file, address string) *sourcemap.Consumer {
	if _, encoded, isInline := strings.Cut(address, ";base64,"); isInline {
		decoded, _ := base64.StdEncoding.DecodeString(encoded)
		return parseMap(string(decoded))
	}
	text, _ := p.files.Read(filepath.Join(filepath.Dir(file), address))
	return parseMap(text)
}

// lookUp does not trust a map, whose entries may point past its list of sources.
func lookUp(m *sourcemap.Consumer, line, column int) (source string, sourceLine, sourceColumn int, found bool) {
	_ = crash.AsError("a source map", func() error {
		if m != nil {
			source, _, sourceLine, sourceColumn, found = m.Source(line, column)
		}
		return nil
	})
	return source, sourceLine, sourceColumn, found && source != ""
}

// of takes an offset as goja counts it, from 1.
func (p *places) of(at int) tree.Place {
	line, _ := slices.BinarySearch(p.lineStarts, at)
	if line == 0 {
		return tree.Place{}
	}
	source, line, column, found := lookUp(p.ofBundle, line, at-1-p.lineStarts[line-1])
	if !found || source == "<stdin>" || strings.HasPrefix(source, library+":") {
		return tree.Place{}
	}
	file := filepath.Join("/", source)
	name := p.nameOf(file)
	built := tree.Place{File: name, Line: line, Own: !tree.IsDependency(name)}
	if p.ofFile[file] == nil || !built.Own {
		return built
	}
	original, line, _, found := lookUp(p.ofFile[file](), line, column)
	if !found {
		return built
	}
	if _, afterScheme, hasScheme := strings.Cut(original, "://"); hasScheme {
		original = path.Clean("./" + afterScheme)
	} else {
		original = path.Join(path.Dir(name), original)
	}
	return tree.Place{File: original, Line: line, Built: built.String(), Own: true} // whatever the map claims
}

func (p *places) nameOf(file string) string {
	name, isKnown := p.names.Load(file)
	if !isKnown {
		name, _ = p.names.LoadOrStore(file, p.files.Name(file))
	}
	return name.(string)
}
