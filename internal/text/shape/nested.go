package shape

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
)

// A nested value is text that a secret holds in base64, as a JWT holds its
// claims. Its structure is kept too, or a tool that decodes it would reject a twin.
type nested struct {
	start    int
	encoding *base64.Encoding
	inner    Shape
}

var base64Run = regexp.MustCompile(`[\w+/-]{16,}`)

func (s *Shape) findNested(head string) {
	for _, span := range base64Run.FindAllStringIndex(head, -1) {
		run := head[span[0]:span[1]]
		encoding := base64.RawURLEncoding
		if strings.ContainsAny(run, "+/") {
			encoding = base64.RawStdEncoding
		}
		decoded, err := encoding.Strict().DecodeString(run)
		if err != nil || slices.ContainsFunc(decoded, func(b byte) bool { return b > '~' || b < ' ' && b != '\n' }) {
			continue
		}
		inner := Of(string(decoded), false)
		s.nested = append(s.nested, nested{span[0], encoding, inner})
		for i := range len(run) {
			// A base64 digit has 6 bits, which come from one or two decoded bytes.
			first, last := 6*i/8, min((6*i+5)/8, len(decoded)-1)
			s.Roles[span[0]+i] = Content
			if inner.Roles[first] == Structure && inner.Roles[last] == Structure {
				s.Roles[span[0]+i] = Structure
			}
		}
	}
}

// replace writes the nested value, with its own characters replaced, over its place in out.
func (n nested) replace(out []byte, chosen func(offset int) bool, pick picker) {
	inner := n.inner.replace(func(i int) bool { return n.inner.Roles[i] != Structure && chosen(n.start+8*i/6) }, pick)
	n.encoding.Encode(out[n.start:], []byte(inner))
}
