package examine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/sinkhole"
)

// A Shortfall is why a run did not really exercise a tool. The zero value says that it did.
type Shortfall struct {
	// BadEnd is how the run ended, unless it ended well.
	BadEnd       sandboxscan.Ending
	Conversation mcp.Shortfall
	// UnreadHost is a host to which the tool sent what we could not decrypt. It is set only if all else went well.
	UnreadHost string
}

func shortfallOf(trace sandboxscan.Trace, listed []mcp.Item) (s Shortfall) {
	if !trace.End.OK() {
		s.BadEnd = trace.End
		s.BadEnd.Status = cmp.Or(s.BadEnd.Status, sandboxscan.Exited) // so that a trace with no ending is not taken for a good one
	}
	if trace.Conversation != nil {
		s.Conversation = mcp.ShortfallOf(trace.Conversation, listed)
	}
	sealed := slices.IndexFunc(trace.Events, func(e sandboxscan.Event) bool { return e.Result == sinkhole.Sealed })
	if sealed >= 0 && s == (Shortfall{}) {
		s.UnreadHost = cmp.Or(trace.Events[sealed].Host, "a host")
	}
	return s
}

// String completes "The tool ...".
func (s Shortfall) String() string {
	var clauses []string
	if s.Conversation.Fault != mcp.NoFault {
		clauses = append(clauses, s.Conversation.Words)
	}
	if s.BadEnd.Status != "" {
		clauses = append(clauses, s.BadEnd.String())
	}
	if s.UnreadHost != "" {
		clauses = append(clauses, "would not trust our certificate, so what it sends to "+s.UnreadHost+" could not be read")
	}
	return strings.Join(clauses, ", and ")
}
