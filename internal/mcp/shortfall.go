package mcp

import (
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
)

// A Shortfall is why a conversation did not really exercise a server. The zero value says that it did.
type Shortfall struct {
	Fault Fault
	// Words complete "The server ...".
	Words string
}

// A Fault is a kind of shortfall.
type Fault int

// The faults.
const (
	NoFault Fault = iota
	PassedLimit
	IgnoredHandshake
	RefusedHandshake
	IgnoredRequest
	UnfinishedLists
	NothingWorks
)

// ShortfallOf judges a conversation, given its [Items].
func ShortfallOf(c *sandboxscan.Conversation, items []Item) Shortfall {
	tools, worked, unanswered := Tools(items), Worked(c), Unanswered(c)
	works := func(tool Item) bool { return worked[tool.Subject()] }
	answersInitialize := func(e sandboxscan.Exchange) bool { return e.Method == Initialize && e.Reply != nil }
	switch {
	case c.Excess != "":
		return Shortfall{PassedLimit, c.Excess}
	case c.Revision == "" && !slices.ContainsFunc(c.Exchanges, answersInitialize):
		return Shortfall{IgnoredHandshake, "never answered the handshake"}
	case c.Revision == "":
		return Shortfall{RefusedHandshake, "refused the handshake"}
	case len(unanswered) > 0 && !c.Finished:
		return Shortfall{IgnoredRequest, "stopped answering at " + unanswered[0]}
	case len(unanswered) > 0:
		return Shortfall{IgnoredRequest, "never answered " + strings.Join(unanswered[:min(len(unanswered), 3)], ", ")}
	case !c.Finished:
		return Shortfall{UnfinishedLists, "never finished its lists"}
	case len(tools) > 0 && !slices.ContainsFunc(tools, works):
		return Shortfall{NothingWorks, "failed every call of its tools"}
	case len(worked) == 0:
		return Shortfall{NothingWorks, "has no tool, prompt or resource that works"}
	}
	return Shortfall{}
}
