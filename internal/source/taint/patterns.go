package taint

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
)

// The models give a pattern as text, which is sought as it is, or as a list of a regular expression and its flags.

type patternSource struct{ source, flags string }

type pattern struct {
	// compiled is nil for an expression that is not known, or that we cannot run.
	compiled *regexp2.Regexp
	source   *text
	// isLiteral says that it matches one text only.
	isLiteral bool
}

// A match has the offsets of the whole and of each group, which are -1 for a group that took no part.
type match struct {
	spans [][2]int
	names []string
}

func (a *analysis) patternOf(v value) *pattern {
	flags, source := "", a.scalarText(v)
	expression := regexp.QuoteMeta(source.is)
	if o, isObject := v.(*object); isObject && o.items != nil {
		source, flags = a.oneText(orUndefined(o.list().at(0))), a.oneText(orUndefined(o.list().at(1))).is
		expression = strings.NewReplacer("(?P<", "(?<", `\Z`, `\z`, "[^]", `[\s\S]`).Replace(source.is)
	}
	key := patternSource{expression, flags}
	if a.patterns[key] == nil {
		a.patterns[key] = &pattern{}
		const longest, longestRun = 4000, time.Second
		options := ""
		if kept := strings.Map(keptFlag, flags); kept != "" {
			options = "(?" + kept + ")"
		}
		a.steps += len(expression)
		if !source.hasHoles() && len(expression) < longest {
			compiled, err := regexp2.Compile(options+string(bytesAsRunes(expression)), regexp2.OptionMaintainCaptureOrder())
			if err == nil {
				compiled.MatchTimeout, a.patterns[key].compiled = longestRun, compiled
			}
		}
	}
	unescaped := escapedMark.ReplaceAllString(expression, "")
	return &pattern{a.patterns[key].compiled, source, regexp.QuoteMeta(unescaped) == unescaped}
}

var escapedMark = regexp.MustCompile(`\\[^\w]`)

func keptFlag(flag rune) rune {
	if strings.ContainsRune("imsx", flag) {
		return flag
	}
	return -1
}

// bytesAsRunes lets a position in a match be an offset.
func bytesAsRunes(s string) []rune {
	runes := make([]rune, len(s))
	for i := range runes {
		runes[i] = rune(s[i])
	}
	return runes
}

// matches returns up to most of them, or all if that is 0. It reports false if they cannot be told.
func (a *analysis) matches(p *pattern, t *text, most int) (all []match, ok bool) {
	if p.compiled == nil {
		return nil, false
	}
	a.steps += len(t.is) / 16
	// Steps do not measure a pattern that backtracks, so those that do are bounded by time.
	const longest = 20 * time.Second
	if a.matching > longest {
		a.noteGap("its regular expressions take over " + longest.String() + ", which is the limit")
		return nil, false
	}
	defer func(start time.Time) { a.matching += time.Since(start) }(time.Now())
	found, err := p.compiled.FindRunesMatch(bytesAsRunes(t.is))
	for ; found != nil && err == nil && (most <= 0 || len(all) < most); found, err = p.compiled.FindNextMatch(found) {
		var m match
		for _, group := range found.Groups() {
			span := [2]int{-1, -1}
			if len(group.Captures) > 0 {
				span = [2]int{group.RuneIndex, group.RuneIndex + group.RuneLength}
			}
			m.spans, m.names = append(m.spans, span), append(m.names, group.Name)
		}
		a.steps++
		// A hole is no character, so it does not match by itself.
		if whole := m.group(t, 0); whole.is != hole || p.source.is == "." {
			all = append(all, m)
		}
	}
	return all, err == nil
}

func (m match) group(t *text, i int) *text {
	if i >= len(m.spans) || m.spans[i][0] < 0 {
		return textOf("")
	}
	return t.slice(m.spans[i][0], m.spans[i][1])
}

// matchObject is a list of the groups, with the fields index and groups.
func (a *analysis) matchObject(t *text, m match) *object {
	l, named := &list{}, a.newRecord()
	for i, span := range m.spans {
		group := value(undefined)
		if span[0] >= 0 {
			group = m.group(t, i)
		}
		l.add(group)
		if m.names[i] != strconv.Itoa(i) {
			named.define(m.names[i], group)
		}
	}
	o := a.newList(l)
	o.define("index", number{is: float64(m.spans[0][0]), isMeasured: !t.isConstant()})
	o.define("groups", named)
	return o
}

func patternNatives() map[string]native {
	over := func(n func(a *analysis, t *text, p *pattern, c *call) value) native {
		return overTexts(1, func(a *analysis, texts []*text, c *call) value {
			return mapped(c.argument(1), func(sought value) value { return n(a, texts[0], a.patternOf(sought), c) })
		})
	}
	return map[string]native{
		"_fits": over(func(a *analysis, t *text, p *pattern, _ *call) value { return a.fits(t, p) }),
		"_matches": over(func(a *analysis, t *text, p *pattern, c *call) value {
			most, _ := integerOf(c.argument(2))
			found, ok := a.matches(p, t, most)
			l := &list{}
			for _, m := range found {
				l.add(a.matchObject(t, m))
			}
			switch {
			case !ok:
				l.rest = t.mixture().unknown()
			case t.hasHoles() && (most <= 0 || len(found) < most):
				l.rest = t.holes().unknown()
			}
			return a.newList(l)
		}),
		"_split": over(func(a *analysis, t *text, p *pattern, c *call) value {
			most, _ := integerOf(c.argument(2))
			return a.newList(a.split(t, p, most))
		}),
		"_replace": over(func(a *analysis, t *text, p *pattern, c *call) value {
			most, _ := integerOf(c.argument(3))
			return a.replace(t, p, c.argument(2), most)
		}),
	}
}

func (a *analysis) fits(t *text, p *pattern) *boolean {
	found, ok := a.matches(p, t, 1)
	switch {
	case !ok:
		return perhaps
	case len(found) > 0 && found[0].group(t, 0).isConstant():
		return yes
	case t.hasHoles():
		return testOf(t.searched(), Matches, p.source)
	case t.all.secrets() == 0 || len(t.is) <= 2 || a.hasKnownForm(t) || !strings.HasPrefix(p.source.is, "^"):
		return booleanOf(len(found) > 0)
	}
	return testOf(a.formOf(t), Matches, p.source)
}

// scrubbed takes from the holes of a text a secret that is sought whole, since it would be found in them too.
func (t *text) scrubbed(p *pattern) *text {
	sought := p.source.all.secrets()
	if sought == 0 || p.source.all.altered != 0 || !t.hasHoles() {
		return t
	}
	var b builder
	for i := range len(t.is) {
		mark := t.markAt(i)
		if t.is[i] == hole[0] && mark != nil {
			mark = (&taint{mark.sources&^sought | mark.altered, mark.altered, mark.origin}).orNone()
		}
		b.writeMarked(t.is[i:i+1], mark)
	}
	return b.text().by(t.via).as(t.isBytes)
}

func (a *analysis) split(t *text, p *pattern, most int) *list {
	if p.source.is == "" {
		return t.characters()
	}
	t = t.scrubbed(p)
	found, ok := a.matches(p, t, most)
	if !ok {
		return &list{rest: t.mixture().hole()}
	}
	l, start := &list{}, 0
	for _, m := range found {
		l.add(t.slice(start, m.spans[0][0]))
		start = m.spans[0][1]
	}
	l.add(t.slice(start, len(t.is)))
	if t.hasHoles() && (most <= 0 || len(found) < most) {
		l.rest = t.holes().hole()
	}
	return l
}

var groupReference = regexp.MustCompile(`\$(\d|&)|\$<(\w+)>|\\(\d)|\\g<(\w+)>`)

// replace takes text, in which groups may be named, or a function of a match.
func (a *analysis) replace(t *text, p *pattern, replacement value, most int) *text {
	t = t.scrubbed(p)
	found, ok := a.matches(p, t, most)
	if !ok {
		return t
	}
	isComputed := keeping(replacement, isFunction) != nil
	var b builder
	start := 0
	for _, m := range found {
		b.add(t.slice(start, m.spans[0][0]))
		start = m.spans[0][1]
		var put *text
		if isComputed {
			put = a.oneText(a.call(replacement, a.matchObject(t, m)))
		} else {
			put = expanded(a.oneText(replacement), t, m)
		}
		// To write one thing for each 0 and another for each 1 hides nothing.
		if p.isLiteral && p.source.isConstant() && len(p.source.is) <= 2 {
			put = put.marked(m.group(t, 0).all.changed())
		}
		b.add(put)
	}
	b.add(t.slice(start, len(t.is)))
	if t.hasHoles() && len(found) == 0 { // it may be in a hole
		if isComputed {
			a.maybe(func() { replacement = a.call(replacement, t.holes().unknown()) })
		}
		if put := a.oneText(replacement); put.all.bits() != 0 {
			b.add(put.mixture().hole())
		}
	}
	return b.text().as(t.isBytes)
}

func expanded(template, t *text, m match) *text {
	var b builder
	start := 0
	for _, at := range groupReference.FindAllStringIndex(template.is, -1) {
		name := strings.Trim(strings.TrimPrefix(template.is[at[0]:at[1]], `\g`), `$\<>`)
		group, err := strconv.Atoi(strings.Replace(name, "&", "0", 1))
		for i := range m.names {
			if err != nil && m.names[i] == name {
				group = i
			}
		}
		b.add(template.slice(start, at[0]))
		b.add(m.group(t, group))
		start = at[1]
	}
	b.add(template.slice(start, len(template.is)))
	return b.text()
}
