package pin

import (
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/mcp/definition"
)

// A Tool is pinned by the hash of its definition.
type Tool = definition.Hash

// Tools pins each as it was first listed.
func Tools(listed []mcp.Item) map[string]Tool {
	tools := map[string]Tool{}
	for name, hashes := range definition.Hashes(listed) {
		tools[name] = hashes[0]
	}
	return tools
}
