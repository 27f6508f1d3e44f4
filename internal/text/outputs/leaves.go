package outputs

import (
	"iter"
	"strings"
)

// A Leaf is a string, number or boolean in a JSON document.
type Leaf struct {
	// Path looks like "result.content[0].text".
	Path string
	// Key is that of the nearest object member around it.
	Key      string
	Text     string
	IsString bool
}

// Leaves yields a document's leaves as they are written, those of a repeated key too.
func Leaves(document []byte) iter.Seq[Leaf] {
	return func(yield func(Leaf) bool) { walker{leaf: yield}.walk(document) }
}

// LeavesAndKeys is [Leaves] with the keys too, each as a string at its member's path.
func LeavesAndKeys(document []byte) iter.Seq2[Leaf, bool] {
	return func(yield func(leaf Leaf, isKey bool) bool) {
		walker{func(l Leaf) bool { return yield(l, false) }, func(l Leaf) bool { return yield(l, true) }}.walk(document)
	}
}

type walker struct{ leaf, key func(Leaf) bool }

func (w walker) walk(text []byte) { w.value(JSON{document: newDocument(string(text))}) }

func (w walker) value(j JSON) bool {
	switch {
	case !j.Present(), j.is('n'):
	case j.is('{'):
		for key, at := range j.document.members(j.at) {
			inner := j.member(member{key, at})
			if w.key != nil && !w.key(Leaf{strings.TrimPrefix(inner.Path, "."), j.Key, key, true}) || !w.value(inner) {
				return false
			}
		}
	case j.is('['):
		for element := range j.Elements() {
			if element.Key = j.Key; !w.value(element) {
				return false
			}
		}
	default:
		return w.leaf(Leaf{strings.TrimPrefix(j.Path, "."), j.Key, j.document.scalar(j.at), j.is('"')})
	}
	return true
}
