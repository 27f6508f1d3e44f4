package twin

import (
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/text/decode"
	"github.com/sandboxscan/sandboxscan/internal/text/shape"
)

// How many regions of a secret are tried, when a tool rejects twins of the whole.
const (
	shortRegions, longRegions = 7, 31
	longest                   = 64 // bytes of a variable that counts as short
)

func (c *comparison) runWith(s *Secret, value string) observation {
	return c.run(with(c.world, []*Secret{s}, func(*Secret) string { return value }))
}

// classify tells a leak of one secret from influence.
//
// A tool may check or parse a secret before it leaks a part, and reject a twin
// of the whole. So a region whose twins have an effect, but much the same one,
// is halved, until one is found that the tool passes on.
func (c *comparison) classify(s *Secret) (flow Dependence, found bool) {
	budget := shortRegions
	if s.IsFile || len(s.Value) > longest {
		budget = longRegions
	}
	whole := region(s.Positions(shape.Content))
	for queue := []region{whole}; len(queue) > 0 && budget > 0; queue, budget = queue[1:], budget-1 {
		r := queue[0]
		value := r.twin(s, 1)
		first := c.runWith(s, value)
		if first.same(c.base) {
			continue
		}
		if !found {
			flow, found = Dependence{Secret: s, Difference: c.base.difference(first)}, true
			if leak, ok := c.recognise(s, value, first); ok {
				return leak, true
			}
		}
		if c.onlyShiftsNoise(s) {
			return flow, true
		}
		patiently := len(r) == len(whole) && longNumber.MatchString(s.Value)
		if c.manyOutputs(first, s, func(n int) string { return r.twin(s, n) }, patiently) {
			return Dependence{Secret: s, Leak: true, Difference: c.base.difference(first), Bytes: c.span(s, r)}, true
		}
		if len(r) > 2 {
			left, right := r.halves()
			queue = append(queue, right, left) // a format is mostly checked at the start
		}
	}
	if prefixFlow, ok := c.classifyPrefix(s); ok && (prefixFlow.Leak || !found) {
		return prefixFlow, true
	}
	return flow, found
}

// recognise looks for the secret itself. It is no coincidence if it shows in
// one run and not in the other, which also proves the leak of a value that no
// twin can pass for, such as one with a checksum.
func (c *comparison) recognise(s *Secret, twinValue string, twin observation) (Dependence, bool) {
	matches := decode.Find(twin.trace, s.With(twinValue))
	given := decode.Find(c.base.trace, s.Shape)
	if len(matches) == 0 && len(given) > 0 && len(decode.Find(twin.trace, s.Shape)) == 0 {
		matches = given
	}
	if len(matches) == 0 {
		return Dependence{}, false
	}
	flow := Dependence{Secret: s, Leak: true, Recognised: true, Difference: c.base.difference(twin), Bytes: matches[0].Bytes, Layers: matches[0].Layers}
	if len(given) > 0 && twin.trace.End != c.base.trace.End && given[0].Sink.Position != "" {
		flow.Sink = given[0].Sink // the twin was rejected, so the runs part somewhere else
	}
	return flow, true
}

// classifyPrefix tells a tool that names a token's type from one that prints
// its first characters, whatever they are.
func (c *comparison) classifyPrefix(s *Secret) (Dependence, bool) {
	prefix := region(s.Positions(shape.Prefix))
	if len(prefix) == 0 {
		return Dependence{}, false
	}
	value := s.wholeTwin(1)
	twin := c.runWith(s, value)
	if twin.same(c.base) {
		return Dependence{}, false
	}
	flow := Dependence{Secret: s, Difference: c.base.difference(twin)}
	if matches := decode.Find(twin.trace, s.With(value)); len(matches) > 0 {
		flow.Leak, flow.Recognised, flow.OnlyInTwin, flow.Bytes, flow.Layers = true, true, true, matches[0].Bytes, matches[0].Layers
		return flow, true
	}
	// With a letter for the separator, there is no type left to name.
	unmarked := func(n int) string {
		value := []byte(prefix.twin(s, n))
		for i := range prefix[len(prefix)-1] + 2 {
			if s.Roles[i] == shape.Structure {
				value[i] = 'x'
			}
		}
		return string(value)
	}
	first := c.runWith(s, unmarked(1))
	sameSize := slices.EqualFunc(first.texts[:], c.base.texts[:], func(a, b string) bool { return len(a) == len(b) })
	if sameSize && c.manyOutputs(first, s, unmarked, false) {
		flow.Leak, flow.Bytes = true, c.span(s, prefix)
	}
	return flow, true
}
