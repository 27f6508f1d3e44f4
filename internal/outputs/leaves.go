package outputs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"strconv"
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
	return func(yield func(Leaf) bool) { newWalker(document, yield, nil).value(JSON{}) }
}

// LeavesAndKeys is [Leaves] with the keys too, each as a string at its member's path.
func LeavesAndKeys(document []byte) iter.Seq2[Leaf, bool] {
	return func(yield func(leaf Leaf, isKey bool) bool) {
		newWalker(document, func(l Leaf) bool { return yield(l, false) }, func(l Leaf) bool { return yield(l, true) }).value(JSON{})
	}
}

type walker struct {
	*json.Decoder
	leaf, key func(Leaf) bool
}

func newWalker(document []byte, leaf, key func(Leaf) bool) walker {
	if !json.Valid(document) { // which also bounds its depth
		document = nil
	}
	w := walker{json.NewDecoder(bytes.NewReader(document)), leaf, key}
	w.UseNumber()
	return w
}

func (w walker) value(at JSON) bool {
	token, err := w.Token()
	if err != nil {
		return false
	}
	opening, isContainer := token.(json.Delim)
	if !isContainer {
		_, isString := token.(string)
		return token == nil || w.leaf(Leaf{strings.TrimPrefix(at.Path, "."), at.Key, fmt.Sprint(token), isString})
	}
	for i := 0; w.More(); i++ {
		inner := JSON{Path: at.pathTo("[" + strconv.Itoa(i) + "]"), Key: at.Key}
		if opening == '{' {
			token, _ := w.Token()
			inner.Key, _ = token.(string)
			inner.Path = at.pathTo("." + inner.Key)
			if w.key != nil && !w.key(Leaf{strings.TrimPrefix(inner.Path, "."), at.Key, inner.Key, true}) {
				return false
			}
		}
		if !w.value(inner) {
			return false
		}
	}
	_, err = w.Token()
	return err == nil
}
