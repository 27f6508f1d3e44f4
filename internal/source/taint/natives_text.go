package taint

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

func textNatives() map[string]native {
	return map[string]native{
		"_oneText": func(a *analysis, c *call) value { return a.oneText(c.argument(0)) },
		"_text":    func(a *analysis, c *call) value { return a.toText(c.argument(0)) },
		"_asBytes": overTexts(1, func(_ *analysis, texts []*text, c *call) value { return texts[0].as(c.argument(1) == yes) }),
		"_slice":   overOptions(3, func(a *analysis, c *call) value { return a.slice(c.argument(0), c.argument(1), c.argument(2)) }),
		"_find": overTexts(2, func(_ *analysis, texts []*text, c *call) value {
			from, _ := integerOf(c.argument(2))
			return texts[0].find(texts[1], from, c.argument(3) == yes)
		}),
		"_holds": overTexts(2, func(a *analysis, texts []*text, c *call) value {
			return a.holds(texts[0], texts[1], Relation(c.constant(2)))
		}),
		"_joined": overTexts(1, func(a *analysis, texts []*text, c *call) value {
			l := a.iterate(c.argument(1))
			var b builder
			for i, item := range append(slices.Clip(l.items), optionsOf(l.rest)...) {
				if i == len(l.items) {
					b.write(hole)
				}
				if i > 0 {
					b.add(texts[0])
				}
				b.add(a.oneText(item))
			}
			if l.rest != nil {
				b.write(hole)
			}
			a.steps += len(l.items)
			return b.text().as(texts[0].isBytes)
		}),
		"_repeated": overTexts(1, func(_ *analysis, texts []*text, c *call) value {
			count, isKnown := integerOf(c.argument(1))
			if !isKnown || count > longestText {
				return concatenate(texts[0], anyText.marked(taintOf(c.argument(1))))
			}
			return concatenate(slices.Repeat(texts[:1], max(0, count))...).marked(taintOf(c.argument(1)))
		}),
		"_trimmed": overTexts(1, func(_ *analysis, texts []*text, c *call) value {
			t, cut := texts[0], " \t\r\n"
			if given, isText := c.argument(2).(*text); isText {
				cut = given.is
			}
			start, end := 0, len(t.is)
			if c.constant(1) != "start" {
				end = len(strings.TrimRight(t.is, cut))
			}
			if c.constant(1) != "end" {
				start = end - len(strings.TrimLeft(t.is[:end], cut))
			}
			return t.slice(start, end)
		}),
		"_recode": overTexts(2, func(_ *analysis, texts []*text, _ *call) value { return texts[0].recoded(texts[1].is) }),
		"_codes":  overTexts(1, func(a *analysis, texts []*text, _ *call) value { return a.newList(codesOf(texts[0])) }),
		"_characters": func(a *analysis, c *call) value {
			return charactersOf(a.iterate(c.argument(0)), c.argument(1) == yes)
		},
		"_digits": overOptions(1, func(a *analysis, c *call) value {
			n, isKnown := c.argument(0).(number)
			radix, _ := integerOf(c.argument(1))
			if !isKnown || radix < 2 || radix > 36 || radix == 10 {
				return a.scalarText(c.argument(0))
			}
			return textOf(strconv.FormatInt(int64(n.is), radix)).marked(n.taint.changed())
		}),
		"_hasScheme": overTexts(1, func(_ *analysis, texts []*text, _ *call) value {
			if from := texts[0].all.decider(); texts[0].is == hole && from != nil && from.subject == Reply {
				return perhaps // a link
			}
			return booleanOf(texts[0].looksLikeURL())
		}),
		"_address": overTexts(1, func(a *analysis, texts []*text, _ *call) value {
			p := addressOf(texts[0])
			return a.listOf(p.scheme, p.user, p.password, p.host, p.port, p.path, p.query, p.fragment)
		}),
	}
}

// bound returns a position in something of a length, and false if it is not known.
func bound(v value, length, fallback int) (int, bool) {
	if isNothing(v) {
		return fallback, true
	}
	position, isKnown := integerOf(v)
	if position < 0 {
		position += length
	}
	return max(0, min(position, length)), isKnown
}

func (a *analysis) slice(whole, from, to value) value {
	switch w := whole.(type) {
	case *text:
		return w.cut(from, to)
	case *object:
		l := a.iterate(w)
		start, startIsKnown := bound(from, len(l.items), 0)
		end, endIsKnown := bound(to, len(l.items), len(l.items))
		position, _ := integerOf(from)
		if !startIsKnown || !endIsKnown || l.rest != nil && position < 0 {
			return a.newList(&list{rest: l.anyItem()})
		}
		part := &list{slices.Clip(l.items[start:max(start, end)]), l.rest}
		if last, _ := integerOf(to); isSomething(to) && last >= 0 && last <= len(l.items) {
			part.rest = nil
		}
		return a.newList(part)
	}
	return whole
}

// cut counts a hole as one byte. Since it may be longer, one that is cut off by a fixed count may still reach into the part.
func (t *text) cut(from, to value) *text {
	start, startIsKnown := bound(from, len(t.is), 0)
	end, endIsKnown := bound(to, len(t.is), len(t.is))
	switch {
	case !startIsKnown:
		return t.mixture().hole().as(t.isBytes)
	case !endIsKnown:
		return concatenate(anyText, t.slice(start, len(t.is)), anyText).as(t.isBytes)
	}
	end = max(start, end)
	parts := []*text{t.slice(start, end)}
	first, _ := from.(number)
	last, _ := to.(number)
	if before := t.slice(0, start); before.hasHoles() && !first.isMeasured && first.is > 0 {
		parts = slices.Insert(parts, 0, before.holes().hole())
	}
	if after := t.slice(end, len(t.is)); after.hasHoles() && !last.isMeasured && last.is < 0 {
		parts = append(parts, after.holes().hole())
	}
	return concatenate(parts...).as(t.isBytes)
}

func (t *text) find(sought *text, from int, isLast bool) value {
	from = max(0, min(from, len(t.is)))
	at := strings.Index(t.is[from:], sought.is)
	if isLast {
		at = strings.LastIndex(t.is[from:], sought.is)
	}
	switch {
	case sought.hasHoles() || at < 0 && t.hasHoles():
		return &unknown{isNumber: true, taint: (&taint{sources: sought.all.secrets()}).changed().orNone()}
	case at < 0:
		return numberOf(-1)
	case t.isConstant(): // the place of a secret's character in an alphabet
		return number{is: float64(from + at), taint: sought.all.changed()}
	}
	return number{is: float64(from + at), isMeasured: true}
}

func (t *taint) orNone() *taint {
	if *t == (taint{}) {
		return nil
	}
	return t
}

func (a *analysis) holds(t, sought *text, relation Relation) *boolean {
	at := strings.Index(t.is, sought.is)
	switch {
	case relation == Starts && at > 0, relation == Ends && !strings.HasSuffix(t.is, sought.is):
		at = -1
	case relation == Ends:
		at = len(t.is) - len(sought.is)
	}
	known := map[Relation]string{Starts: t.is[:min(len(t.is), len(sought.is))], Ends: t.is[max(0, len(t.is)-len(sought.is)):], Has: t.is}[relation]
	switch {
	case sought.hasHoles():
		return testOf(sought.all.decider(), Is, t.firstWord())
	case at >= 0 && (!sought.isConstant() || t.slice(at, at+len(sought.is)).isConstant() || len(sought.is) == 1 && t.markAt(at).bits() == 0):
		return yes
	case strings.Contains(known, hole) && (relation != Starts || strings.HasPrefix(sought.is, known[:strings.Index(known, hole)])):
		return testOf(t.searched(), relation, sought)
	case t.all.secrets() == 0 || !sought.isConstant():
		return no
	case relation == Has && strings.ContainsAny(sought.is, ":/@?= \r\n"), a.hasKnownForm(t): // a secret has no such mark
		return booleanOf(at >= 0)
	}
	return testOf(a.formOf(t), relation, sought)
}

// searched returns what decides whether something is found in a text. If that has several of a call's arguments, any will do.
func (t *text) searched() *origin {
	holes := t.holes().taint
	from := holes.decider()
	if holes.bits()&callBit != 0 && t.is != hole && (from == nil || from.subject != Argument || strings.Count(t.is, hole) > 1) {
		return &origin{subject: Argument}
	}
	return from
}

// hasKnownForm is true of a URL and of a line of a file. Another secret of the same name could start otherwise.
func (a *analysis) hasKnownForm(t *text) bool {
	return t.looksLikeURL() || slices.ContainsFunc(a.sources.in(t.all.secrets()), func(s Source) bool { return s.Kind == FromFile })
}

func (t *text) looksLikeURL() bool { return t.start() != "" }

// firstWord is for a list of words that is kept as one text.
func (t *text) firstWord() *text {
	return t.slice(0, strings.IndexAny(t.is+" ", " ,|"))
}

// codesOf has an unknown for each hole, so that the text can be made again.
func codesOf(t *text) *list {
	l := &list{}
	for i := range len(t.is) {
		if t.is[i] == hole[0] {
			l.rest = join(l.rest, &unknown{taint: t.slice(i, len(t.is)).all, via: t.via, isNumber: true})
			break
		}
		l.add(number{is: float64(t.is[i]), taint: t.markAt(i)})
	}
	return l
}

func charactersOf(codes *list, isBytes bool) *text {
	var b builder
	for _, item := range append(slices.Clip(codes.items), optionsOf(codes.rest)...) {
		n, isKnown := item.(number)
		switch {
		case !isKnown || n.is == float64(hole[0]):
			b.add(mixtureOf(item).hole())
		case isBytes:
			b.writeMarked(string([]byte{byte(int(n.is))}), n.taint)
		default:
			b.writeMarked(string(cmp.Or(rune(n.is), utf8.RuneError)), n.taint)
		}
	}
	if codes.rest != nil {
		b.write(hole)
	}
	return b.text()
}
