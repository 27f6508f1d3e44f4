package guard

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/metadata"
	"github.com/sandboxscan/sandboxscan/internal/guard/pin"
	"github.com/sandboxscan/sandboxscan/internal/guard/policy"
	"github.com/sandboxscan/sandboxscan/internal/guard/screen"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
)

// longestDefinition is in tokens. One cannot be cut, and some honest ones are long.
const longestDefinition = 32 << 10

// vet judges each definition that is not among the known ones.
func (s *server) vet(listed []mcp.Item, known map[string]*item) []*item {
	// They are read together, since an order may run from one into the next.
	poison := sync.OnceValue(func() []*sandboxscan.Finding {
		if !s.applies(policy.LayerContracts) {
			return make([]*sandboxscan.Finding, len(listed))
		}
		return metadata.NewReader().Verdicts(listed)
	})
	items := make([]*item, len(listed))
	offended := false
	for i, definition := range listed {
		if items[i] = known[string(definition.Definition)]; items[i] == nil {
			items[i] = s.vetOne(definition, poison()[i])
			offended = offended || items[i].layer != "" && items[i].layer != policy.LayerPins
		}
	}
	// One listing is one violation, however many of its items are at fault.
	if offended {
		s.violate()
	}
	return items
}

func (s *server) vetOne(listed mcp.Item, poison *sandboxscan.Finding) *item {
	it := &item{own: listed.Name, name: listed.Name, shown: listed.Definition, subject: s.guard.secrets.Mask(listed.Subject())}
	about := note{event: eventDenial, subject: it.subject}
	document, isObject := screen.Parse(listed.Definition, string(listed.Kind))
	switch pinned, isPinned := s.pinOf(listed); {
	case !isObject || listed.Name == "" && listed.Kind != mcp.Server:
		about.layer, about.reason = policy.LayerContracts, "its definition has no name"
	case s.guard.budgets().ResultTokens > 0 && document.Tokens() > longestDefinition:
		about.layer, about.reason = policy.LayerBudgets, fmt.Sprintf("its definition is over %d tokens", longestDefinition)
	case s.pin != nil && listed.Kind == mcp.Tool && !isPinned:
		about.event, about.layer, about.reason = eventMismatch, policy.LayerPins, "it is not in the lock file"
	case isPinned && !pinned.Matches(listed):
		about.event, about.layer, about.reason = eventMismatch, policy.LayerPins, "its definition has changed since it was pinned"
	case poison != nil && !(isPinned && slices.Contains(s.pin.Accepted, pin.Accepted{Rule: poison.Rule, Sink: poison.Sink.String()})):
		about.layer, about.reason = policy.LayerContracts, "its definition is poisoned: it "+strings.Trim(strings.TrimPrefix(poison.Message, "The metadata "), ".")
	default:
		s.dropUndefined(document, about)
		_, about.layer, about.reason = s.clean(document, about, &screen.Watch{Secrets: s.watch.Secrets})
	}
	if it.layer = about.layer; about.layer != "" {
		s.record(about)
	}
	if !s.guard.Policy.Audit.Only {
		if it.withheld = about.reason; about.layer == "" {
			it.shown = document.JSON()
			it.name = cmp.Or(mcp.As[mcp.Object](it.shown).Text(itemKey(listed.Kind)), it.name)
		}
	}
	definition := mcp.As[mcp.Object](listed.Definition)
	it.input, it.output = s.schema(it, definition["inputSchema"]), s.schema(it, definition["outputSchema"])
	return it
}

func itemKey(kind mcp.Kind) string {
	for _, l := range mcp.Lists {
		if l.Kind == kind {
			return l.ItemKey
		}
	}
	return ""
}

func (s *server) pinOf(listed mcp.Item) (tool pin.Tool, pinned bool) {
	if s.pin != nil && listed.Kind == mcp.Tool {
		tool, pinned = s.pin.Tools[listed.Name]
	}
	return tool, pinned
}

// schema checks nothing if it is not valid. A server gains no more by that than by declaring none.
func (s *server) schema(it *item, declared json.RawMessage) func() *screen.Schema {
	return sync.OnceValue(func() *screen.Schema {
		if !s.applies(policy.LayerContracts) || mcp.As[mcp.Object](declared) == nil {
			return nil
		}
		schema, err := screen.Compile(declared)
		if err != nil {
			s.record(note{event: eventWarning, layer: policy.LayerContracts, subject: it.subject, reason: "one of its schemas is not valid, so nothing is checked against that"})
		}
		return schema
	})
}
