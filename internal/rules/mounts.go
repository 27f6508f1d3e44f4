package rules

import (
	"strings"
	"sync"
)

var mountsByKind = sync.OnceValue(func() map[string][]string {
	byKind := map[string][]string{}
	for row := range rows("mounts.txt") {
		byKind[row[0]] = append(byKind[row[0]], strings.Fields(row[1])...)
	}
	return byKind
})

// Mounts returns the entries of one kind in mounts.txt. The caller must not change them.
func Mounts(kind string) []string { return mountsByKind()[kind] }
