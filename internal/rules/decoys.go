package rules

import (
	"sync"

	"golang.org/x/tools/txtar"
)

// Decoys returns the parts of decoys.txt. The caller must not change them.
var Decoys = sync.OnceValue(func() []txtar.File { return txtar.Parse(must(lists.ReadFile("decoys.txt"))).Files })
