package taint

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// parseJSON gives an unknown for text that is not known well enough.
func (a *analysis) parseJSON(t *text) value {
	decoder := jsontext.NewDecoder(strings.NewReader(t.is), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	a.steps += len(t.is) / 8
	if parsed := a.parseValue(decoder, t); parsed != nil {
		return parsed
	}
	a.doubts++
	return t.mixture().unknown()
}

// parseValue returns nil if there is none.
func (a *analysis) parseValue(decoder *jsontext.Decoder, whole *text) value {
	start := int(decoder.InputOffset())
	token, err := decoder.ReadToken()
	if err != nil {
		return nil
	}
	written := whole.slice(start, int(decoder.InputOffset()))
	switch token.Kind() {
	case '"':
		written = written.slice(strings.IndexByte(written.is, '"')+1, len(written.is)-1)
		switch content := token.String(); content {
		case hole:
			return written.mixture().unknown()
		case written.is:
			return written
		default:
			return textOf(content).marked(written.all).by(written.via)
		}
	case '0':
		return a.toNumber(textOf(token.String()).marked(written.all))
	case 'n':
		return null
	case 't', 'f':
		return booleanOf(token.Bool())
	}
	isList := token.Kind() == '['
	items, record := &list{}, a.newRecord()
	for kind := decoder.PeekKind(); kind != ']' && kind != '}'; kind = decoder.PeekKind() {
		part := a.parseValue(decoder, whole)
		if part == nil {
			return nil
		}
		if isList {
			items.add(part)
			continue
		}
		field := a.parseValue(decoder, whole)
		if field == nil {
			return nil
		}
		a.put(record, part, field)
	}
	_, _ = decoder.ReadToken() // the bracket that was peeked at
	if isList {
		return a.newList(items)
	}
	return record
}
