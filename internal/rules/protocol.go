package rules

import (
	"strings"
	"sync"
)

// Protocol returns, for each shape in protocol.txt, its fields and their own
// shapes, or "" for those that may hold anything. The caller must not change them.
var Protocol = sync.OnceValue(func() map[string]map[string]string {
	shapes := map[string]map[string]string{}
	for row := range rows("protocol.txt") {
		shapes[row[0]] = map[string]string{}
		for field := range strings.FieldsSeq(row[1]) {
			name, shape, _ := strings.Cut(field, ":")
			shapes[row[0]][name] = shape
		}
	}
	return shapes
})
