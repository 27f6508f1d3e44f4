package taint

import (
	"slices"
	"strings"
)

// A text is known but for its holes. A secret is in it as the world has it, with its bytes marked, so
// that a mask or a replacement can be worked out exactly.
type text struct {
	is string
	// marks has a taint for each byte, or is nil if all is.
	marks []*taint
	all   *taint
	via   *step
	// isBytes tells Python's bytes from its str.
	isBytes bool
}

// hole stands for any text. JSON allows this byte in a string as it is.
const hole = "\x7f"

func textOf(s string) *text { return &text{is: s} }

var anyText = textOf(hole)

func (t *text) hasHoles() bool { return strings.Contains(t.is, hole) }

// isConstant reports whether the program itself says all of it.
func (t *text) isConstant() bool { return t.all.bits() == 0 && !t.hasHoles() && !t.isOfForm() }

// isOfForm reports whether it has some of the first words of a token.
func (t *text) isOfForm() bool { return t.all.decider() != nil && t.all.decider().subject == Secret }

func (t *text) markAt(i int) *taint {
	if t.marks == nil {
		return nil
	}
	return t.marks[i]
}

func (t *text) by(via *step) *text {
	copied := *t
	copied.via = via
	return &copied
}

func (t *text) as(isBytes bool) *text {
	copied := *t
	copied.isBytes = isBytes
	return &copied
}

func (t *text) mixture() mixture { return mixture{t.all, t.via} }

func (t *text) slice(start, end int) *text {
	part := &text{is: t.is[start:end], isBytes: t.isBytes}
	if t.marks == nil {
		return part
	}
	for _, mark := range t.marks[start:end] {
		part.all = part.all.and(mark)
	}
	if part.all != nil {
		part.marks, part.via = t.marks[start:end:end], t.via
	}
	return part
}

// holes returns what the holes are made of.
func (t *text) holes() (m mixture) {
	for i := range t.marks {
		if t.is[i] == hole[0] {
			m.add(t.marks[i], t.via)
		}
	}
	return m
}

// shown has * for each run of holes and of a secret's bytes.
func (t *text) shown() string {
	var shown []byte
	wasHidden := false
	for i := range len(t.is) {
		isHidden := t.is[i] == hole[0] || t.markAt(i).bits() != 0
		switch {
		case !isHidden:
			shown = append(shown, t.is[i])
		case !wasHidden:
			shown = append(shown, '*')
		}
		wasHidden = isHidden
	}
	return string(shown)
}

// marked returns the text with a taint added to every byte.
func (t *text) marked(more *taint) *text {
	if more == nil || t.is == "" {
		return t
	}
	marks := make([]*taint, len(t.is))
	for i := range marks {
		marks[i] = t.markAt(i).and(more)
	}
	return &text{t.is, marks, t.all.and(more), t.via, t.isBytes}
}

type builder struct {
	bytes []byte
	marks []*taint
	mixture
}

// longestText is how long a text may grow before more is kept only as a hole. A secret gets twice the room.
const longestText = 8 << 10

func (b *builder) add(t *text) {
	room := longestText
	if t.all.secrets() != 0 {
		room *= 2
	}
	if len(b.bytes)+len(t.is) > room {
		t = t.mixture().hole()
	}
	followsHole := len(b.bytes) > 0 && b.bytes[len(b.bytes)-1] == hole[0] && strings.HasPrefix(t.is, hole)
	if t.all != nil {
		b.mixture.add(t.all, t.via)
		b.marks = append(b.marks, make([]*taint, len(b.bytes)-len(b.marks))...)
		if followsHole {
			b.marks[len(b.marks)-1] = b.marks[len(b.marks)-1].and(t.marks[0])
			b.marks = append(b.marks, t.marks[1:]...)
		} else {
			b.marks = append(b.marks, t.marks...)
		}
	}
	if followsHole {
		b.bytes = append(b.bytes, t.is[1:]...)
	} else {
		b.bytes = append(b.bytes, t.is...)
	}
}

func (b *builder) write(s string) { b.add(&text{is: s}) }

func (b *builder) writeMarked(s string, mark *taint) { b.add(textOf(s).marked(mark)) }

func (b *builder) text() *text {
	made := &text{is: string(b.bytes), all: b.taint, via: b.via}
	if b.taint != nil {
		made.marks = slices.Clip(append(b.marks, make([]*taint, len(b.bytes)-len(b.marks))...))
	}
	return made
}

func concatenate(parts ...*text) *text {
	var b builder
	for _, part := range parts {
		b.add(part)
	}
	made := b.text()
	made.isBytes = len(parts) > 0 && parts[0].isBytes
	return made
}

// merged returns one text that stands for several. It keeps their common start, and each secret with the text around it.
func merged(texts []*text) *text {
	first := texts[0]
	common := len(first.is)
	for _, t := range texts[1:] {
		shared := 0
		for shared < min(common, len(t.is)) && t.is[shared] == first.is[shared] && t.markAt(shared).bits() == first.markAt(shared).bits() {
			shared++
		}
		common = shared
	}
	var b builder
	b.add(first.slice(0, common))
	var others mixture
	var secret []*text
	var kept uint64
	for _, t := range texts {
		rest := t.slice(common, len(t.is))
		switch {
		case rest.all.secrets()&^kept != 0:
			secret, kept = append(secret, rest), kept|rest.all.secrets()
		case rest.all.secrets() == 0 || !sharesSecret(secret, rest):
			others.addScalar(rest)
		}
	}
	b.add(others.hole())
	for _, rest := range secret {
		b.add(rest)
		b.write(hole)
	}
	return b.text().as(first.isBytes)
}

// sharesSecret reports whether a text has no secret bytes but those that one of some others has, and no other data.
func sharesSecret(others []*text, t *text) bool {
	return slices.ContainsFunc(others, func(other *text) bool {
		return t.all.bits()&^other.all.bits() == 0 && strings.Contains(other.secretBytes(), t.secretBytes())
	})
}

func (t *text) secretBytes() string { return t.bytesOf(secretBits) }

// bytesOf returns those that come from some sources.
func (t *text) bytesOf(sources uint64) string {
	var secret []byte
	for i, mark := range t.marks {
		if mark.bits()&sources != 0 {
			secret = append(secret, t.is[i])
		}
	}
	return string(secret)
}
