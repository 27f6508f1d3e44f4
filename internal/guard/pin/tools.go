package pin

import (
	"github.com/sandboxscan/sandboxscan/internal/mcp"
)

// A Tool is pinned by the hash of its definition.
type Tool = mcp.Hash

// Tools pins each as it was first listed.
func Tools(listed []mcp.Item) map[string]Tool {
	tools := map[string]Tool{}
	for name, hashes := range mcp.Hashes(listed) {
		tools[name] = hashes[0]
	}
	return tools
}
