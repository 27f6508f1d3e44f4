package rules

import (
	"strings"
	"sync"
)

var views = sync.OnceValue(func() map[string][]string {
	byKind := map[string][]string{}
	for row := range rows("view.txt") {
		byKind[row[0]] = append(byKind[row[0]], strings.Fields(row[1])...)
	}
	return byKind
})

// View returns the entries of one kind in view.txt. The caller must not change them.
func View(kind string) []string { return views()[kind] }
