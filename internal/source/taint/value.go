package taint

import (
	"math"
	"slices"
)

// A value stands for all that an expression could be. Nil is the value of a path that is never taken.
// Only objects change; every other value is shared, and is copied to be changed.
type value interface{ isValue() }

type nothing uint8

const (
	undefined nothing = iota
	null
	// absent is the value of a field that is not set.
	absent
)

type boolean struct {
	canBeTrue, canBeFalse bool
	// ifTrue and ifFalse are what the world must be like for each.
	ifTrue, ifFalse *conditions
	// tells is the taint of a piece of a secret that decides it.
	tells *taint
	// inSample, if not nil, is what it is for the secret that the world has.
	inSample *boolean
}

var (
	yes     = &boolean{canBeTrue: true}
	no      = &boolean{canBeFalse: true}
	perhaps = &boolean{canBeTrue: true, canBeFalse: true}
)

func booleanOf(is bool) *boolean {
	if is {
		return yes
	}
	return no
}

func (b *boolean) not() *boolean {
	if b == nil {
		return nil
	}
	return &boolean{b.canBeFalse, b.canBeTrue, b.ifFalse, b.ifTrue, b.tells, b.inSample.not()}
}

func (b *boolean) isCertain() bool { return b.canBeTrue != b.canBeFalse }

type number struct {
	is    float64
	taint *taint
	// isMeasured marks a length or a position in text that might have been another.
	isMeasured bool
}

func numberOf(n int) number { return number{is: float64(n)} }

// An unknown could be anything.
type unknown struct {
	taint    *taint
	via      *step
	isNumber bool
	from     library
	// given, for what a computing library made, gathers all that is put into it later, on any path.
	given *mixture
}

// A library says what a call of something unknown gives back.
type library uint8

const (
	// noLibrary gives back the texts and lists that it is given. An object is most likely the options of a client.
	noLibrary library = iota
	// computing gives back all that it is given.
	computing
	// outside does input and output, and gives none of it back.
	outside
)

func (u *unknown) with(m mixture) *unknown {
	copied := *u
	copied.taint, copied.via = m.taint, m.via
	return &copied
}

// current adds to an unknown what has been put into it.
func current(v value) value {
	u, isUnknown := v.(*unknown)
	if !isUnknown || u.given == nil || u.given.taint.bits()&^u.taint.bits() == 0 {
		return v
	}
	m := mixture{u.taint, u.via}
	m.add(u.given.taint, u.given.via)
	return u.with(m)
}

var anything = &unknown{}

// An either has two or more options, of which none is an either.
type either struct{ options []value }

// A list has its first items, and what any further item could be.
type list struct {
	items []value
	rest  value
}

func (nothing) isValue()  {}
func (*boolean) isValue() {}
func (number) isValue()   {}
func (*text) isValue()    {}
func (*unknown) isValue() {}
func (*either) isValue()  {}
func (*list) isValue()    {}
func (*object) isValue()  {}

func optionsOf(v value) []value {
	switch v := v.(type) {
	case nil:
		return nil
	case *either:
		return v.options
	}
	return []value{v}
}

// keeping returns the options that pass a test, or nil.
func keeping(v value, test func(value) bool) value {
	options := optionsOf(v)
	fails := func(option value) bool { return !test(option) }
	if !slices.ContainsFunc(options, fails) {
		return v
	}
	return eitherOf(slices.DeleteFunc(slices.Clone(options), fails))
}

func eitherOf(options []value) value {
	switch len(options) {
	case 0:
		return nil
	case 1:
		return options[0]
	}
	return &either{options}
}

// mapped joins what a function makes of each option.
func mapped(v value, change func(value) value) value {
	several, isEither := v.(*either)
	if !isEither {
		return change(v)
	}
	var g gathering
	for _, option := range several.options {
		g.add(change(option))
	}
	return g.value()
}

func isNothing(v value) bool {
	_, is := v.(nothing)
	return is
}

func isSomething(v value) bool { return !isNothing(v) }

func orUndefined(v value) value {
	if v == nil {
		return undefined
	}
	return v
}

// integerOf reports false for a value that is not one known number.
func integerOf(v value) (int, bool) {
	n, isNumber := v.(number)
	return int(max(math.MinInt32, min(n.is, math.MaxInt32))), isNumber && !math.IsNaN(n.is)
}

const mostItems = 512

func (l *list) add(item value) {
	if l.rest != nil || len(l.items) >= mostItems {
		l.rest = join(l.rest, item)
	} else {
		l.items = append(l.items, item)
	}
}

func (l *list) addAll(more *list) {
	for _, item := range more.items {
		l.add(item)
	}
	l.rest = join(l.rest, more.rest)
}

func (l *list) clone() *list { return &list{slices.Clone(l.items), l.rest} }

// at returns nil past the end.
func (l *list) at(i int) value {
	if i < len(l.items) {
		return l.items[i]
	}
	return l.rest
}

func (l *list) from(i int) *list { return &list{slices.Clip(l.items[min(i, len(l.items)):]), l.rest} }

// anyItem returns nil for an empty list.
func (l *list) anyItem() value {
	if len(l.items) == 0 {
		return l.rest
	}
	var g gathering
	for _, item := range l.items {
		g.add(item)
	}
	g.add(l.rest)
	return g.value()
}

func isUnknown(v value) bool {
	_, is := v.(*unknown)
	return is
}
