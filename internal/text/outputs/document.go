package outputs

import (
	"encoding/json"
	"iter"
	"math"
	"strings"
	"unicode/utf8"
)

// A document is valid JSON with an index of its values. Decoded into maps, it
// could take fifty times its size.
type document struct {
	text string
	// nodes are in the order written. An object's keys are among them, each before its value.
	nodes []node
}

// A node is a span of the text. Next is the first node that is not inside it.
type node struct{ start, end, next int32 }

// newDocument returns nil unless the text is valid.
func newDocument(text string) *document {
	if len(text) > math.MaxInt32 || !json.Valid([]byte(text)) { // which also bounds its depth
		return nil
	}
	d := &document{text: text, nodes: make([]node, 0, CountValues(text))}
	var open []int
	for start, end := range tokens(text) {
		if text[start] == '}' || text[start] == ']' {
			closed := &d.nodes[open[len(open)-1]]
			closed.end, closed.next, open = int32(end), int32(len(d.nodes)), open[:len(open)-1]
			continue
		}
		if text[start] == '{' || text[start] == '[' {
			open = append(open, len(d.nodes))
		}
		d.nodes = append(d.nodes, node{int32(start), int32(end), int32(len(d.nodes) + 1)})
	}
	return d
}

// CountValues counts the values and keys in JSON, valid or not, and decodes none.
func CountValues(text string) (count int) {
	for start := range tokens(text) {
		if text[start] != '}' && text[start] != ']' {
			count++
		}
	}
	return count
}

// tokens yields the span of each bracket, string and other scalar.
func tokens(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start, end := 0, 0; start < len(text); start = end {
			switch end++; text[start] {
			case ',', ':', ' ', '\t', '\r', '\n':
				continue
			case '{', '}', '[', ']':
			case '"':
				for ; end < len(text) && text[end] != '"'; end++ {
					if text[end] == '\\' {
						end++
					}
				}
				end = min(end+1, len(text))
			default:
				for end < len(text) && strings.IndexByte(",{}[] \t\r\n", text[end]) < 0 {
					end++
				}
			}
			if !yield(start, end) {
				return
			}
		}
	}
}

// kind is a node's first byte.
func (d *document) kind(at int32) byte { return d.text[d.nodes[at].start] }

// scalar returns a string's content, and anything else as it is written.
func (d *document) scalar(at int32) string {
	written := d.text[d.nodes[at].start:d.nodes[at].end]
	if written[0] != '"' {
		return written
	}
	if !strings.Contains(written, `\`) && utf8.ValidString(written) {
		return written[1 : len(written)-1]
	}
	var text string
	_ = json.Unmarshal([]byte(written), &text) // it is valid
	return text
}

// elements yields those of an array, with their numbers.
func (d *document) elements(array int32) iter.Seq2[int, int32] {
	return func(yield func(int, int32) bool) {
		for i, at := 0, array+1; at < d.nodes[array].next && yield(i, at); i++ {
			at = d.nodes[at].next
		}
	}
}

// members yields those of an object as they are written.
func (d *document) members(object int32) iter.Seq2[string, int32] {
	return func(yield func(string, int32) bool) {
		for key := object + 1; key < d.nodes[object].next && yield(d.scalar(key), key+1); {
			key = d.nodes[key+1].next
		}
	}
}
