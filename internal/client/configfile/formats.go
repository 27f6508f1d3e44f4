package configfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

type kind int

const (
	null kind = iota
	scalar
	list
	object
)

// A node is a JSON or TOML value. Unlike a map, it keeps order and repeated names.
type node struct {
	name     string // in its object
	kind     kind
	text     string // of a string, or of a number or boolean as written
	children []*node
	at       span // empty for a TOML table that is written without braces
	mentions []mention
}

// A mention is a member, a TOML line or a TOML header that has a node's name in it.
type mention struct {
	span
	key      span // the name, which in TOML may be one part of a dotted key
	previous int  // within braces, the end of the member or the brace before; else 0
	header   bool
}

// get returns the last member of a name, as clients do, or a null.
func (n *node) get(name string) *node {
	for _, child := range slices.Backward(n.children) {
		if child.name == name {
			return child
		}
	}
	return &node{name: name}
}

var errEmpty = errors.New("the file is empty; give the config that lists the servers")

func parseDocument(path string, content []byte) (*node, error) {
	text, err := files.Text(content)
	switch {
	case err != nil:
		return nil, err
	case strings.TrimSpace(text) == "":
		return nil, errEmpty
	case isJSON(path, text):
		return parseJSON(text)
	case slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(path))):
		return nil, errors.New("YAML is not read; give a config in JSON or TOML, or a server's command after --")
	}
	return parseTOML(text)
}

func isJSON(path, text string) bool {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".json", ".jsonc":
		return true
	case ".toml":
		return false
	}
	return strings.IndexAny(strings.TrimSpace(text), "{/") == 0 || json.Valid([]byte(text))
}

// A diagnosis replaces a library's message, which may quote a credential.
type diagnosis struct{ symptom, cause string }

func syntaxError(format string, line int, message string, diagnoses []diagnosis) error {
	cause := "something is missing or out of place; check the quotes, commas and brackets"
	if i := slices.IndexFunc(diagnoses, func(d diagnosis) bool { return strings.Contains(message, d.symptom) }); i >= 0 {
		cause = diagnoses[i].cause
	}
	return fmt.Errorf("line %d is not valid %s: %s", line, format, cause)
}

const (
	curlyQuote     = "there is a curly quote; use a straight one"
	noBreakSpace   = "there is a no-break space; use an ordinary one"
	markdownFence  = "there is a backtick; remove the Markdown fence around the text"
	nestedTooDeep  = "lists and tables are nested too deeply"
	unquotedString = "a value is missing, or is not in double quotes"
)
