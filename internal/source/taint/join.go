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
	g := gathering{options: slices.Clone(optionsOf(x))}
	g.add(y)
	if slices.Equal(g.options, optionsOf(x)) {
		return x
	}
	return g.value()
}

// A gathering joins many values that are not lists, in time that grows with their number and not with its square.
type gathering struct {
	options []value
	// objects has those among the options, once there are many. scalars has the places of the others.
	objects map[*object]bool
	scalars []int
}

func (g *gathering) add(v value) {
	const many = 12
	for _, added := range optionsOf(v) {
		if g.objects == nil && len(g.options) > many {
			g.index()
		}
		o, isObject := added.(*object)
		switch {
		case g.objects == nil:
			g.addAmong(added, len(g.options), func(i int) int { return i })
		case isObject && g.objects[o]:
		case isObject && len(g.options) < mostOptions:
			g.objects[o], g.options = true, append(g.options, o)
		case isObject:
			var held mixture
			held.addWhole(o, 1) // no deeper, since no step is counted here
			g.add(held.unknown())
		default:
			g.addAmong(added, len(g.scalars), func(i int) int { return g.scalars[i] })
		}
	}
}

func (g *gathering) index() {
	g.options = withFewTexts(g.options)
	g.objects, g.scalars = make(map[*object]bool, len(g.options)), nil
	for i, option := range g.options {
		if o, isObject := option.(*object); isObject {
			g.objects[o] = true
		} else {
			g.scalars = append(g.scalars, i)
		}
	}
}

// addAmong fuses a value with one of some options, if it can.
func (g *gathering) addAmong(added value, count int, place func(int) int) {
	const manyScalars = 4 * mostTexts
	for i := range count {
		if both := fused(g.options[place(i)], added); both != nil {
			g.options[place(i)] = both
			return
		}
	}
	g.options = append(g.options, added)
	if g.objects != nil {
		g.scalars = append(g.scalars, len(g.options)-1)
	}
	if len(g.scalars) > manyScalars {
		g.index()
	}
}

func (g *gathering) value() value { return eitherOf(withFewTexts(g.options)) }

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
			both := unknown{m.taint, m.via, x.isNumber && y.isNumber, max(x.from, y.from), cmp.Or(x.given, y.given)}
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
	both.canBeTrue, both.canBeFalse = x.canBeTrue || y.canBeTrue, x.canBeFalse || y.canBeFalse
	if y.canBeTrue && (!x.canBeTrue || x.ifTrue == nil) {
		both.ifTrue = y.ifTrue
	}
	if y.canBeFalse && (!x.canBeFalse || x.ifFalse == nil) {
		both.ifFalse = y.ifFalse
	}
	both.tells, both.inSample = x.tells.and(y.tells), nil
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
		return y.with(mixture{y.taint.and(x.taint), y.via})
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

func joinLists(lists ...*list) *list {
	shortest := slices.MinFunc(lists, func(x, y *list) int { return len(x.items) - len(y.items) })
	all := &list{items: make([]value, len(shortest.items))}
	for i := range all.items {
		var g gathering
		for _, l := range lists {
			g.add(l.items[i])
		}
		all.items[i] = g.value()
	}
	var rest gathering
	for _, l := range lists {
		rest.add(l.from(len(all.items)).anyItem())
	}
	all.rest = rest.value()
	return all
}
