package outputs

import (
	"bytes"
	"iter"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// tolerant accepts what most readers of JSON do, so that a tool cannot hide
// text behind a repeated key or a bad byte. A bad byte reads as U+FFFD.
var tolerant = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// newDecoder reports whether the document is valid, which also bounds its
// depth. If it is, no read fails before its end.
func newDecoder(document []byte) (*jsontext.Decoder, bool) {
	return jsontext.NewDecoder(bytes.NewBuffer(document), tolerant...), jsontext.Value(document).IsValid(tolerant...)
}

// A Leaf is a string, number or boolean in a JSON document.
type Leaf struct {
	// Path looks like "result.content[0].text".
	Path string
	// Key is the key of the innermost object member that holds the leaf.
	Key      string
	Text     string
	IsString bool
}

// Leaves yields a document's leaves in the order written, including every value
// of a repeated key. An invalid document has none.
func Leaves(document []byte) iter.Seq[Leaf] {
	return func(yield func(Leaf) bool) {
		LeavesAndKeys(document)(func(leaf Leaf, isKey bool) bool { return isKey || yield(leaf) })
	}
}

// LeavesAndKeys is [Leaves] with the keys too, each as a string at its member's path.
func LeavesAndKeys(document []byte) iter.Seq2[Leaf, bool] {
	return func(yield func(leaf Leaf, isKey bool) bool) {
		if d, valid := newDecoder(document); valid {
			yieldLeaves(d, "", "", yield)
		}
	}
}

// yieldLeaves reads the next value, and reports whether the caller wants more.
func yieldLeaves(d *jsontext.Decoder, path, key string, yield func(Leaf, bool) bool) bool {
	token, _ := d.ReadToken()
	kind, more := token.Kind(), true
	if kind != '{' && kind != '[' {
		return kind == 'n' || yield(Leaf{strings.TrimPrefix(path, "."), key, token.String(), kind == '"'}, false)
	}
	for i := 0; more && kind == '[' && d.PeekKind() != ']'; i++ {
		more = yieldLeaves(d, elementPath(path, i), key, yield)
	}
	for more && kind == '{' && d.PeekKind() != '}' {
		token, _ = d.ReadToken()
		name := token.String()
		inner := extendPath(path, "."+name)
		more = yield(Leaf{strings.TrimPrefix(inner, "."), key, name, true}, true) && yieldLeaves(d, inner, name, yield)
	}
	_, _ = d.ReadToken() // the closing bracket
	return more
}

func elementPath(path string, index int) string { return extendPath(path, "["+strconv.Itoa(index)+"]") }

// extendPath cuts a long path short. Otherwise a long key above many leaves would be copied for each.
func extendPath(path, step string) string {
	const longest = 256
	switch room := longest - len(path); {
	case room < 0:
		return path
	case len(step) > room:
		return path + step[:room] + "…"
	}
	return path + step
}

// CountValues counts the values and keys in JSON, to bound the cost of decoding
// it. A decoder would stop counting at a comment or a banner, which our readers pass over.
func CountValues(text string) (count int) {
	inString, inWord := false, false
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case inString && b == '\\':
			i++
		case inString:
			inString = b != '"'
		case b == '{', b == '[':
			count, inWord = count+1, false
		case b == ',', b == '}', b == ']', b == ' ', b == '\t', b == '\r', b == '\n':
			inWord = false
		case !inWord && b != ':':
			count, inString, inWord = count+1, b == '"', b != '"'
		}
	}
	return count
}
