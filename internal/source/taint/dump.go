package taint

import (
	"cmp"
	"slices"
	"strings"
)

// toText returns text, or an either of texts.
func (a *analysis) toText(v value) value {
	return mapped(v, func(option value) value {
		switch o := option.(type) {
		case *text:
			return o
		case *object:
			const deepest, most = 4, 16 // a list may hold itself
			if a.printing >= deepest || len(optionsOf(v)) > most {
				return o.roughText()
			}
			a.printing++
			defer func() { a.printing-- }()
			return mapped(a.call(a.builtin("_objectText"), o), func(made value) value { return a.scalarText(made) })
		}
		return a.scalarText(option)
	})
}

// roughText has what a list holds. Most other objects do not show what they hold.
func (o *object) roughText() *text {
	if o.items == nil {
		return anyText
	}
	return mixtureOf(o).hole()
}

func (a *analysis) scalarText(v value) *text {
	switch v := v.(type) {
	case *text:
		return v
	case number:
		return textOf(formatNumber(v.is)).marked(v.taint)
	case *unknown:
		return mixture{v.taint, v.via}.hole()
	case *boolean:
		if v.isCertain() {
			return textOf(a.word(v.canBeTrue, [2]string{"true", "True"}, [2]string{"false", "False"}))
		}
		return mixture{taint: v.tells}.hole()
	case nothing:
		return textOf(a.word(v == null, [2]string{"null", "None"}, [2]string{"undefined", "None"}))
	}
	return anyText
}

// word picks one of two words, each as JavaScript and Python write it.
func (a *analysis) word(isFirst bool, first, second [2]string) string {
	if !isFirst {
		first = second
	}
	if a.isPython {
		return first[1]
	}
	return first[0]
}

// oneText is like toText, and merges the options.
func (a *analysis) oneText(v value) *text {
	var texts []*text
	for _, option := range optionsOf(a.toText(cmp.Or(keeping(v, isSomething), v))) {
		texts = append(texts, option.(*text))
	}
	if len(texts) == 1 {
		return texts[0]
	}
	return merged(texts)
}

// A dumper writes a value as JSON.
type dumper struct {
	*analysis
	// shows is a function that gives what to write for an object, or the object itself.
	shows  value
	around []*object
	room   int
}

// dump returns text for each option.
func (a *analysis) dump(v, shows value) value {
	const mostValues = 3000
	return mapped(v, func(option value) value {
		d := dumper{analysis: a, shows: shows, room: mostValues}
		var b builder
		d.write(&b, option)
		return b.text()
	})
}

func (d *dumper) write(b *builder, v value) {
	d.room--
	d.steps++
	switch v := v.(type) {
	case *either:
		var texts []*text
		for _, option := range optionsOf(cmp.Or(keeping(v, isSomething), value(null))) {
			var own builder
			d.write(&own, option)
			texts = append(texts, own.text())
		}
		if len(texts) > 1 {
			texts[0] = merged(texts)
		}
		b.add(texts[0])
	case *object:
		d.writeObject(b, v)
	case *text, *unknown:
		b.write(`"`)
		b.add(d.scalarText(v).escaped())
		b.write(`"`)
	case number:
		b.add(d.scalarText(v))
	case *boolean:
		b.write(strings.ToLower(d.scalarText(v).is))
	default:
		b.write("null")
	}
}

func (d *dumper) writeObject(b *builder, o *object) {
	const deepest = 10
	switch {
	case o.code != nil || o.role == classRole || o.role == moduleRole || slices.Contains(d.around, o):
		b.write("null")
		return
	case d.room < 0 || len(d.around) > deepest:
		b.add(mixtureOf(o).hole())
		return
	}
	d.around = append(d.around, o)
	defer func() { d.around = d.around[:len(d.around)-1] }()
	if len(o.parents) > 0 || o.own("toJSON") != nil {
		if shown := d.call(d.shows, o); shown != o {
			d.write(b, shown)
			return
		}
	}
	l, brackets := &list{}, "[]"
	if o.items != nil {
		l = o.list()
	} else {
		l, brackets = d.entries(o), "{}"
	}
	b.write(brackets[:1])
	for i, item := range append(slices.Clip(l.items), optionsOf(l.rest)...) {
		if i > 0 {
			b.write(",")
		}
		if o.items == nil {
			pair := item.(*object).list().items
			d.write(b, d.oneText(pair[0]))
			b.write(":")
			item = pair[1]
		}
		d.write(b, item)
	}
	if l.rest != nil {
		b.write(hole)
	}
	b.write(brackets[1:])
}

func (t *text) escaped() *text {
	if !strings.ContainsAny(t.is, "\"\\\n\r\t") {
		return t
	}
	escapes := map[byte]string{'"': `\"`, '\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`}
	return t.eachByte(func(c byte) string { return cmp.Or(escapes[c], string([]byte{c})) })
}
