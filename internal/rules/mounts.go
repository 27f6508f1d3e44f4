package rules

import (
	"sync"
)

var mountsByKind = sync.OnceValue(func() map[string][]string { return wordsByKind("mounts.txt") })

// Mounts returns the entries of one kind in mounts.txt. The caller must not change them.
func Mounts(kind string) []string { return mountsByKind()[kind] }
