package screen

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/sandboxscan/sandboxscan/internal/base/quote"
)

// A Schema is a tool's input or output schema. The nil Schema accepts anything.
type Schema struct {
	compiled *jsonschema.Schema
	lock     sync.Mutex
	steps    steps
}

// Compile tries older drafts too, since many schemas use one without saying so.
func Compile(raw json.RawMessage) (*Schema, error) {
	const address = "mcp:///schema"
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(raw))
	if err != nil {
		return nil, err
	}
	s := &Schema{}
	countSteps := func(*jsonschema.CompilerContext, map[string]any) (jsonschema.SchemaExt, error) { return &s.steps, nil }
	for _, draft := range []*jsonschema.Draft{jsonschema.Draft2020, jsonschema.Draft7, jsonschema.Draft4} {
		compiler := jsonschema.NewCompiler()
		compiler.DefaultDraft(draft)
		compiler.RegisterVocabulary(&jsonschema.Vocabulary{URL: "mcp:///steps", Compile: countSteps})
		compiler.AssertVocabs()
		compiler.UseLoader(noLoader{})
		compiler.UseRegexpEngine(compilePattern)
		if err := compiler.AddResource(address, document); err != nil {
			return nil, err
		}
		s.compiled, err = compiler.Compile(address)
		if err == nil {
			return s, nil
		}
	}
	return nil, err
}

// A noLoader fetches nothing: a reference to a file or a host becomes a schema that accepts anything.
type noLoader struct{}

func (noLoader) Load(string) (any, error) { return true, nil }

var unicodeEscape = regexp.MustCompile(`\\u(?:([0-9A-Fa-f]{4})|\{([0-9A-Fa-f]+)\})`)

// compilePattern lets any text match a pattern that Go cannot read, such as one that looks ahead.
func compilePattern(pattern string) (jsonschema.Regexp, error) {
	if compiled, err := regexp.Compile(unicodeEscape.ReplaceAllString(pattern, `\x{$1$2}`)); err == nil {
		return compiled, nil
	}
	return regexp.MustCompile(""), nil
}

// Check returns an error that says where a value does not fit. It quotes the value and the schema.
func (s *Schema) Check(raw json.RawMessage) (err error) {
	const leastSteps, mostSteps = 50_000, 2_000_000
	if s == nil {
		return nil
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(raw))
	if err != nil {
		return errors.New("it is missing")
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	s.steps.left = min(leastSteps+len(raw), mostSteps)
	defer func() {
		if recover() != nil {
			err = errTooCostly
		}
	}()
	if err := s.compiled.Validate(value); err != nil {
		_, places, _ := strings.Cut(err.Error(), "\n")
		return errors.New(quote.Shorten(strings.Join(strings.Fields(strings.ReplaceAll(places, "- at ", "at ")), " "), 600))
	}
	return nil
}

// errTooCostly ends a validation. References can make a small schema take exponential time and memory.
var errTooCostly = errors.New("checking it against the schema takes too long")

// steps is an extension that the validator calls for each subschema that it
// applies. The validator cannot be cancelled, so steps panics when none are left.
type steps struct{ left int }

func (s *steps) Validate(*jsonschema.ValidatorContext, any) {
	s.left--
	if s.left < 0 {
		panic(errTooCostly)
	}
}
