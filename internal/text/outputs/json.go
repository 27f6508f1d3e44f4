package outputs

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// maxPathLength keeps a long key above many leaves from costing their product.
const maxPathLength = 256

// A JSON is a decoded value and the place where it stands. The zero JSON is a
// value that is missing.
type JSON struct {
	// Path looks like "$.a[0].b".
	Path string
	// Key is its own key, if it is a member of an object.
	Key string
	// InSystemMessage says that it is in an object whose role is the system's.
	InSystemMessage bool

	document *document
	at       int32
}

// ParseJSON reads text that is exactly one JSON object, array or string.
func ParseJSON(text string) (JSON, bool) {
	if text == "" || !strings.Contains(`{["`, text[:1]) || !strings.Contains(`}]"`, text[len(text)-1:]) {
		return JSON{}, false
	}
	if d := newDocument(text); d != nil {
		return JSON{Path: "$", document: d}, true
	}
	return JSON{}, false
}

// Present reports whether there is a value, if only null.
func (j JSON) Present() bool { return j.document != nil }

func (j JSON) is(kind byte) bool { return j.Present() && j.document.kind(j.at) == kind }

// Text returns the value if it is a string.
func (j JSON) Text() (string, bool) {
	if !j.is('"') {
		return "", false
	}
	return j.document.scalar(j.at), true
}

// Member returns a member of an object. Of a repeated key, the last counts.
func (j JSON) Member(key string) JSON {
	found := j.find(key)
	found.Path, found.Key, found.InSystemMessage = j.pathTo("."+key), key, j.holdsSystemMessage()
	return found
}

func (j JSON) find(key string) (found JSON) {
	if j.is('{') {
		for name, at := range j.document.members(j.at) {
			if name == key {
				found = JSON{document: j.document, at: at}
			}
		}
	}
	return found
}

func (j JSON) holdsSystemMessage() bool {
	// "developer" is a newer name for the same role.
	role, _ := j.find("role").Text()
	return j.InSystemMessage || strings.EqualFold(role, "system") || strings.EqualFold(role, "developer")
}

type member struct {
	key string
	at  int32
}

// sortedMembers has each of an object's keys once, as [JSON.Member] takes it.
func (j JSON) sortedMembers() (members []member) {
	for key, at := range j.document.members(j.at) {
		members = append(members, member{key, at})
	}
	slices.SortFunc(members, func(a, b member) int { return cmp.Or(strings.Compare(a.key, b.key), int(b.at-a.at)) })
	return slices.CompactFunc(members, func(a, b member) bool { return a.key == b.key })
}

func (j JSON) member(m member) JSON {
	return JSON{j.pathTo("." + m.key), m.key, j.InSystemMessage, j.document, m.at}
}

func (j JSON) element(index int, at int32) JSON {
	return JSON{j.pathTo("[" + strconv.Itoa(index) + "]"), "", j.InSystemMessage, j.document, at}
}

// Elements yields the elements of an array.
func (j JSON) Elements() iter.Seq[JSON] {
	return func(yield func(JSON) bool) {
		if !j.is('[') {
			return
		}
		for i, at := range j.document.elements(j.at) {
			if !yield(j.element(i, at)) {
				return
			}
		}
	}
}

// Len returns the number of an array's elements.
func (j JSON) Len() (count int) {
	if j.is('[') {
		for range j.document.elements(j.at) {
			count++
		}
	}
	return count
}

func (j JSON) pathTo(step string) string {
	const cut = "…"
	if len(j.Path) > maxPathLength {
		return j.Path
	}
	if room := maxPathLength - len(j.Path); len(step) > room {
		return j.Path + step[:room] + cut
	}
	return j.Path + step
}

// Strings yields each string leaf and its text. An object's members come in
// the order of their keys.
func (j JSON) Strings() iter.Seq2[JSON, string] {
	return func(yield func(JSON, string) bool) { j.walk(yield) }
}

func (j JSON) walk(yield func(JSON, string) bool) bool {
	switch {
	case j.is('"'):
		return yield(j, j.document.scalar(j.at))
	case j.is('{'):
		j.InSystemMessage = j.holdsSystemMessage()
		for _, m := range j.sortedMembers() {
			if !j.member(m).walk(yield) {
				return false
			}
		}
	case j.is('['):
		for element := range j.Elements() {
			if !element.walk(yield) {
				return false
			}
		}
	}
	return true
}
