package metadata

import (
	"maps"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/rules"
)

// Declares returns the capabilities of claims.txt that a tool's words and hints lay claim to.
func Declares(tool mcp.Item) (capabilities []string) {
	const summary = 400 // what follows is mostly advice and examples
	definition := mcp.As[mcp.Object](tool.Definition)
	parameters := slices.Sorted(maps.Keys(definition.Object("inputSchema").Object("properties")))
	names := strings.Join(rules.Words(tool.Name+" "+strings.Join(parameters, " ")), " ")
	description := strings.ToLower(definition.Text("description"))
	for _, claim := range rules.Claims() {
		hinted := claim.Capability == "network" && mcp.As[bool](definition.Object("annotations")["openWorldHint"])
		if hinted || claim.Names.MatchString(names) || claim.Description.MatchString(description[:min(len(description), summary)]) {
			capabilities = append(capabilities, claim.Capability)
		}
	}
	return capabilities
}
