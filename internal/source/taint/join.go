package taint

import (
	"cmp"
	"slices"
	"strings"
)

// How many options a value may have.
const (
	mostTexts   = 6
	mostOptions = 400
)

// join returns a value that stands for both.
func join(x, y value) value {
	if x == nil || y == nil || x == y {
		return cmp.Or(x, y)
	}
	if first, isList := x.(*list); isList {
		return joinLists(first, y.(*list))
	}
	options := slices.Clone(optionsOf(x))
	for _, option := range optionsOf(y) {
		options = withOption(options, option)
	}
	if slices.Equal(options, optionsOf(x)) {
		return x
	}
	return eitherOf(withFewTexts(options))
}

func withOption(options []value, added value) []value {
	for i, old := range options {
		if both := fused(old, added); both != nil {
			options[i] = both
			return options
		}
	}
	if o, isObject := added.(*object); isObject && len(options) >= mostOptions {
		return withOption(options, mixtureOf(o).unknown())
	}
	return append(options, added)
}

// fused returns one value that is no either and stands for both, or nil if they are better kept apart.
func fused(x, y value) value {
	if x == y {
		return x
	}
	switch x := x.(type) {
	case *boolean:
		if y, is := y.(*boolean); is {
			return fusedBooleans(x, y)
		}
	case *text:
		if y, is := y.(*text); is && x.is == y.is && x.all.bits() == y.all.bits() && x.isBytes == y.isBytes {
			return x
		}
	case number:
		return fusedNumbers(x, y)
	case *unknown:
		if n, is := y.(number); is {
			return fusedNumbers(n, x)
		}
		if y, is := y.(*unknown); is {
			m := mixture{x.taint, x.via}
			m.add(y.taint, y.via)
			both := unknown{m.taint, m.via, x.isNumber && y.isNumber, x.isOutside || y.isOutside}
			if both == *x {
				return x
			}
			return &both
		}
	}
	return nil
}

func fusedBooleans(x, y *boolean) *boolean {
	both := *x
	if !x.canBeTrue {
		both.canBeTrue, both.ifTrue = y.canBeTrue, y.ifTrue
	}
	if !x.canBeFalse {
		both.canBeFalse, both.ifFalse = y.canBeFalse, y.ifFalse
	}
	both.tells = x.tells.and(y.tells)
	if both == *x {
		return x
	}
	return &both
}

var counted = &taint{origin: &origin{subject: Count}}

func fusedNumbers(x number, y value) value {
	switch y := y.(type) {
	case number:
		t := x.taint.and(y.taint)
		if x.is == y.is {
			return number{x.is, t, x.isMeasured || y.isMeasured}
		}
		if t == nil && min(x.is, y.is) >= 0 && max(x.is, y.is) < 100 { // as a counter is, before some calls and after
			t = counted
		}
		return &unknown{taint: t, isNumber: true}
	case *unknown:
		if x.taint == nil {
			return y
		}
		return &unknown{y.taint.and(x.taint), y.via, y.isNumber, y.isOutside}
	}
	return nil
}

// withFewTexts merges texts if there are too many: first those that name one host, and then all.
func withFewTexts(options []value) []value {
	count := 0
	for _, option := range options {
		if _, isText := option.(*text); isText {
			count++
		}
	}
	if count <= mostTexts {
		return options
	}
	var others []value
	var all []*text
	var hosts []string
	byHost := map[string][]*text{}
	for _, option := range options {
		t, isText := option.(*text)
		if !isText {
			others = append(others, option)
			continue
		}
		host := t.start()
		if byHost[host] == nil {
			hosts = append(hosts, host)
		}
		all, byHost[host] = append(all, t), append(byHost[host], t)
	}
	if len(hosts) > mostTexts {
		return append(others, merged(all))
	}
	for _, host := range hosts {
		if texts := byHost[host]; len(texts) == 1 {
			others = append(others, texts[0])
		} else {
			others = append(others, merged(texts))
		}
	}
	return others
}

// start returns the scheme and the host of a URL, and "" for other text.
func (t *text) start() string {
	const longestScheme = 16
	scheme, rest, isURL := strings.Cut(t.is, "://")
	if !isURL || len(scheme) > longestScheme {
		return ""
	}
	return t.is[:len(scheme)+len("://")+strings.IndexAny(rest+"/", "/?"+hole)]
}

func joinLists(x, y *list) *list {
	if len(y.items) < len(x.items) {
		x, y = y, x
	}
	both := &list{make([]value, len(x.items)), join(x.rest, y.from(len(x.items)).anyItem())}
	for i, item := range x.items {
		both.items[i] = join(item, y.items[i])
	}
	return both
}
