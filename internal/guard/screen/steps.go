package screen

import (
	"errors"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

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
