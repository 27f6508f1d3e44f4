package screen

import (
	"errors"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// errTooCostly ends a validation. References can make a small schema take exponential time and memory.
var errTooCostly = errors.New("checking it against the schema takes too long")

// steps is a keyword that every part of a schema has, to count how often one is applied.
type steps struct{ left int }

func (s *steps) Validate(*jsonschema.ValidatorContext, any) {
	if s.left--; s.left < 0 {
		panic(errTooCostly)
	}
}

func (s *steps) vocabulary() *jsonschema.Vocabulary {
	return &jsonschema.Vocabulary{
		URL:     "mcp:///steps",
		Compile: func(*jsonschema.CompilerContext, map[string]any) (jsonschema.SchemaExt, error) { return s, nil },
	}
}
