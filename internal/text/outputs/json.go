package outputs

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// A JSON is a place in a JSON text. The zero JSON is a value that is missing.
type JSON struct {
	// Path looks like "$.a[0].b".
	Path string
	// Key is its own key, if it is a member of an object.
	Key string
	// InSystemMessage says that it is inside a chat message whose role is "system".
	InSystemMessage bool

	text string
	// spans begin with the value's own, and go on in the order written, each key before its value.
	spans []span
}

// A span is where the decoder found a key or a value. Size counts it and the spans inside it.
//
// Members are visited in the order of their keys. Keeping the offsets lets us do
// so without decoding into maps, which can take fifty times the text's size, and
// without reading a value again for each level above it.
type span struct{ start, end, size int32 }

// ParseJSON reads text that is exactly one JSON object, array or string.
func ParseJSON(text string) (JSON, bool) {
	isEnclosed := text != "" && strings.Contains(`{["`, text[:1]) && strings.Contains(`}]"`, text[len(text)-1:])
	if isEnclosed && len(text) <= math.MaxInt32 {
		if d, valid := newDecoder([]byte(text)); valid {
			return JSON{Path: "$", text: text, spans: appendSpans(make([]span, 0, CountValues(text)), d)}, true
		}
	}
	return JSON{}, false
}

// appendSpans reads the next value.
func appendSpans(spans []span, d *jsontext.Decoder) []span {
	if kind := d.PeekKind(); kind != '{' && kind != '[' {
		written, _ := d.ReadValue()
		return append(spans, span{int32(d.InputOffset()) - int32(len(written)), int32(d.InputOffset()), 1})
	}
	_, _ = d.ReadToken()
	own, start := len(spans), int32(d.InputOffset()-1)
	spans = append(spans, span{})
	for d.PeekKind() != '}' && d.PeekKind() != ']' {
		spans = appendSpans(spans, d)
	}
	_, _ = d.ReadToken()
	spans[own] = span{start, int32(d.InputOffset()), int32(len(spans) - own)}
	return spans
}

// Present reports whether there is a value, if only null.
func (j JSON) Present() bool { return j.spans != nil }

func (j JSON) startsWith(first byte) bool { return j.Present() && j.text[j.spans[0].start] == first }

// Text returns the value if it is a string.
func (j JSON) Text() (string, bool) {
	if !j.startsWith('"') {
		return "", false
	}
	return j.textAt(0), true
}

// textAt returns a string's content, and anything else as it is written.
func (j JSON) textAt(at int32) string {
	written := j.text[j.spans[at].start:j.spans[at].end]
	if written[0] == '"' && (strings.Contains(written, `\`) || !utf8.ValidString(written)) {
		text, _ := jsontext.AppendUnquote(make([]byte, 0, len(written)), written) // it replaces what is no UTF-8
		return string(text)
	}
	return strings.Trim(written, `"`)
}

// Member returns a member of an object. Of a repeated key, the last counts.
func (j JSON) Member(key string) JSON {
	return JSON{extendPath(j.Path, "."+key), key, j.isSystemMessage(), j.text, j.find(key)}
}

func (j JSON) find(key string) (found []span) {
	for m := range j.members {
		if m.key == key {
			found = j.spans[m.at:]
		}
	}
	return found
}

// isSystemMessage also takes "developer", which is a newer name for the same role.
func (j JSON) isSystemMessage() bool {
	role, _ := JSON{text: j.text, spans: j.find("role")}.Text()
	return j.InSystemMessage || strings.EqualFold(role, "system") || strings.EqualFold(role, "developer")
}

// A member is a key, and the index of its value among the object's spans.
type member struct {
	key string
	at  int32
}

func (j JSON) members(yield func(member) bool) {
	more := j.startsWith('{')
	for at := int32(1); more && at < j.spans[0].size; at += 1 + j.spans[at+1].size {
		more = yield(member{j.textAt(at), at + 1})
	}
}

// sortedMembers keeps the last of a repeated key.
func (j JSON) sortedMembers() []member {
	members := make([]member, 0, min(j.spans[0].size/2, 16))
	for m := range j.members {
		members = append(members, m)
	}
	slices.SortFunc(members, func(a, b member) int { return cmp.Or(strings.Compare(a.key, b.key), int(b.at-a.at)) })
	return slices.CompactFunc(members, func(a, b member) bool { return a.key == b.key })
}

func (j JSON) valueOf(m member) JSON {
	return JSON{extendPath(j.Path, "."+m.key), m.key, j.InSystemMessage, j.text, j.spans[m.at:]}
}

// Elements yields the elements of an array.
func (j JSON) Elements() iter.Seq[JSON] {
	return func(yield func(JSON) bool) {
		more := j.startsWith('[')
		for i, at := 0, int32(1); more && at < j.spans[0].size; i, at = i+1, at+j.spans[at].size {
			more = yield(JSON{elementPath(j.Path, i), "", j.InSystemMessage, j.text, j.spans[at:]})
		}
	}
}

// Len returns the number of an array's elements.
func (j JSON) Len() (count int) {
	for at := int32(1); j.startsWith('[') && at < j.spans[0].size; at += j.spans[at].size {
		count++
	}
	return count
}

// Strings yields each string leaf and its text. An object's members come in
// the order of their keys.
func (j JSON) Strings() iter.Seq2[JSON, string] {
	return func(yield func(JSON, string) bool) {
		sequence(j.emitStrings)(func(leaf JSON) bool { return yield(leaf, leaf.textAt(0)) })
	}
}

func (j JSON) emitStrings(emit func(JSON)) {
	switch {
	case j.startsWith('"'):
		emit(j)
	case j.startsWith('{'):
		j.InSystemMessage = j.isSystemMessage()
		for _, m := range j.sortedMembers() {
			j.valueOf(m).emitStrings(emit)
		}
	case j.startsWith('['):
		for element := range j.Elements() {
			element.emitStrings(emit)
		}
	}
}
