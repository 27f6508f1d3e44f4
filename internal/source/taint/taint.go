package taint

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/source/tree"
)

// A taint says what a value was made from. Nil is none.
type taint struct {
	// sources has a bit for each source, and altered those that are not there whole and as they were.
	sources, altered uint64
	// origin is what in the world decides the value.
	origin *origin
}

// The bits: a call's arguments, then the hosts' replies, the watched texts and the secrets. Past the last of its kind, sources share one.
const (
	callBit     = 1
	firstReply  = 1
	firstText   = 10
	firstSecret = 14
	secretBits  = ^uint64(1<<firstSecret - 1)
)

func (t *taint) bits() uint64 {
	if t == nil {
		return 0
	}
	return t.sources
}

func (t *taint) secrets() uint64 { return t.bits() & secretBits }

func (t *taint) decider() *origin {
	if t == nil {
		return nil
	}
	return t.origin
}

func (t *taint) and(other *taint) *taint {
	if t == nil || other == nil || t == other {
		return cmp.Or(t, other)
	}
	both := taint{t.sources | other.sources, t.altered | other.altered, cmp.Or(t.origin, other.origin)}
	if both == *t {
		return t
	}
	return &both
}

func (t *taint) changed() *taint {
	if t == nil || t.altered == t.sources {
		return t
	}
	return &taint{t.sources, t.sources, t.origin}
}

// withoutSources is the taint of a value's length or type.
func (t *taint) withoutSources() *taint {
	if t.decider() == nil {
		return nil
	}
	return &taint{origin: t.origin}
}

// taintOf does not look into objects.
func taintOf(v value) (all *taint) {
	switch v := v.(type) {
	case number:
		return v.taint
	case *text:
		return v.all
	case *unknown:
		return v.taint
	case *either:
		for _, option := range v.options {
			all = all.and(taintOf(option))
		}
	}
	return all
}

// A mixture gathers what a new value is made from.
type mixture struct {
	taint *taint
	via   *step
}

// add keeps the way of the first secret, or else of the first data.
func (m *mixture) add(t *taint, via *step) {
	if via != nil && (m.via == nil || m.taint.secrets() == 0 && t.secrets() != 0) {
		m.via = via
	}
	m.taint = m.taint.and(t)
}

func (m *mixture) addScalar(v value) {
	switch v := v.(type) {
	case number:
		m.add(v.taint, nil)
	case *text:
		m.add(v.all, v.via)
	case *unknown:
		m.add(v.taint, v.via)
	case *either:
		for _, option := range v.options {
			m.addScalar(option)
		}
	}
}

// addWhole looks into objects too, and returns how many values it saw.
func (m *mixture) addWhole(v value, depth int) (count int) {
	const most = 3000
	var seen map[*object]bool
	var visit func(v value, depth int)
	visit = func(v value, depth int) {
		for _, option := range optionsOf(v) {
			count++
			o, isObject := option.(*object)
			if !isObject {
				m.addScalar(option)
				continue
			}
			if seen[o] || depth == 0 || count > most || o.code != nil || o.role == classRole || o.role == moduleRole {
				continue
			}
			if seen == nil {
				seen = map[*object]bool{}
			}
			seen[o] = true
			o.eachPart(func(part value) { visit(part, depth-1) })
		}
	}
	visit(v, depth)
	return count
}

const deep = 6

func mixtureOf(values ...value) (m mixture) {
	for _, v := range values {
		m.addWhole(v, deep)
	}
	return m
}

func (m mixture) unknown() *unknown { return &unknown{taint: m.taint, via: m.via} }

func (m mixture) number() *unknown {
	return &unknown{taint: m.taint.changed(), via: m.via, isNumber: true}
}

func (m mixture) hole() *text {
	return &text{is: hole, marks: []*taint{m.taint}, all: m.taint, via: m.via}
}

func (m mixture) changed() mixture { return mixture{m.taint.changed(), m.via} }

// sourceBits gives each source its bit.
type sourceBits struct {
	byBit                   [64][]Source
	replies, texts, secrets int
}

func (s *sourceBits) bitOf(source Source) uint64 {
	bit := slices.IndexFunc(s.byBit[:], func(sharing []Source) bool { return slices.Contains(sharing, source) })
	switch {
	case bit >= 0:
		return 1 << bit
	case source.Kind == FromCall:
		bit = 0
	case source.Kind == FromReply:
		bit = min(firstReply+s.replies, firstText-1)
		s.replies++
	case source.Kind == FromText:
		bit = min(firstText+s.texts, firstSecret-1)
		s.texts++
	default:
		bit = min(firstSecret+s.secrets, len(s.byBit)-1)
		s.secrets++
	}
	s.byBit[bit] = append(s.byBit[bit], source)
	return 1 << bit
}

func (s *sourceBits) in(set uint64) (sources []Source) {
	for ; set != 0; set &= set - 1 {
		sources = append(sources, s.byBit[bits.TrailingZeros64(set)]...)
	}
	return sources
}

// A step is a place that a tainted value has passed, and the conditions under which it did.
type step struct {
	earlier  *step
	at       int
	when     *conditions
	frame    *frame
	isThrown bool
}

// passing notes that a value goes through the code in hand.
func (a *analysis) passing(v value) value {
	const mostOptions = 12
	f := a.frame.user
	next := func(t *taint, via *step) (*step, bool) {
		isThrown := f.statement == tree.Throw
		if t.bits() == 0 || via != nil && via.when == a.when && via.frame == f && via.isThrown == isThrown {
			return nil, false
		}
		return &step{via, f.at, a.when, f, isThrown}, true
	}
	switch v := v.(type) {
	case *text:
		if via, isNew := next(v.all, v.via); isNew {
			return v.by(via)
		}
	case *unknown:
		if via, isNew := next(v.taint, v.via); isNew {
			return v.with(mixture{v.taint, via})
		}
	case *either:
		if len(v.options) <= mostOptions && taintOf(v).bits() != 0 {
			options := make([]value, len(v.options))
			for i, option := range v.options {
				options[i] = a.passing(option)
			}
			return &either{options}
		}
	}
	return v
}
