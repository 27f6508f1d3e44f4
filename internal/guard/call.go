package guard

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/sandboxscan/sandboxscan/internal/guard/policy"
	"github.com/sandboxscan/sandboxscan/internal/guard/sanitize"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

func (s *server) enqueue(r *request, kind mcp.Kind, name string) {
	if failure := s.failure(); failure != "" {
		r.refuse(failure)
		return
	}
	context.AfterFunc(r.ctx, func() { s.underWay.Add(-1) })
	if s.underWay.Add(1) <= mostForOne {
		select {
		case s.lane <- func() { s.admit(r, kind, name) }:
			return
		default:
		}
	}
	r.refuse("too many requests are waiting for the server " + s.Name)
}

// admit takes a request through each check, in the server's lane.
func (s *server) admit(r *request, kind mcp.Kind, name string) {
	if kind != mcp.Resource {
		s.refreshIfStale(r.ctx, kind)
	}
	it := s.catalog(kind).byName[name]
	if r.subject, r.action = r.method, r.method; it != nil && kind != mcp.Resource {
		r.subject = it.subject
	}
	if it != nil && kind == mcp.Tool {
		r.action = it.name
	}
	// Nothing is done that the log does not have.
	if err := s.record(note{event: eventCall, trace: r.trace, subject: r.subject}); err != nil {
		r.refuse(err.Error())
		return
	}
	if !s.passes(r, kind, it) {
		return
	}
	said := textsOf(r.params)
	questions := s.questionsFor(r, said)
	if len(questions) == 0 {
		s.forward(r, it, said)
		return
	}
	go func() {
		if s.consentsToAll(r, questions) {
			s.forward(r, it, said)
		}
	}()
}

// deny reports whether the request may go on all the same, as it does in an audit.
func (s *server) deny(r *request, layer, reason string) bool {
	return s.denyBy(r, layer, reason, func() { r.refuse(reason) })
}

// denyBy is for an answer that says more, or less, than the log.
func (s *server) denyBy(r *request, layer, reason string, answer func()) bool {
	s.record(note{event: eventDenial, trace: r.trace, subject: r.subject, layer: layer, reason: reason})
	if !s.guard.Policy.Audit.Only {
		answer()
	}
	return s.guard.Policy.Audit.Only
}

func (s *server) passes(r *request, kind mcp.Kind, it *item) bool {
	budgets := s.guard.budgets()
	switch {
	case s.failure() != "":
		r.refuse(s.failure())
		return false
	case it == nil && kind != mcp.Resource && (s.pin != nil || s.applies(policy.LayerContracts)):
		return s.denyBy(r, policy.LayerContracts, "the server lists no such "+string(kind), func() {
			r.answer(mcp.Failure(mcp.CodeParams, "unknown "+string(kind)))
		})
	case it != nil && it.withheld != "":
		return s.deny(r, it.layer, fmt.Sprintf("this %s is withheld, since %s. Tell the user, and do without it.", kind, it.withheld))
	case budgets.ConversationTokens > 0 && s.guard.spent.Load() >= int64(budgets.ConversationTokens):
		return s.deny(r, policy.LayerBudgets, fmt.Sprintf("results have used up this conversation's budget of %d tokens. Tell the user.", budgets.ConversationTokens))
	case it == nil || kind != mcp.Tool:
		return true
	}
	arguments := json.RawMessage("{}")
	if r.params.Has("arguments") {
		arguments = r.params["arguments"]
	}
	if err := it.input().Check(arguments); err != nil {
		// The details are for the model alone, as they quote what it said.
		const reason = "the arguments do not fit the tool's schema"
		return s.denyBy(r, policy.LayerContracts, reason, func() {
			r.refuse(reason + ": " + s.guard.secrets.Mask(sanitize.Images(sanitize.Hidden(err.Error()))))
		})
	}
	return true
}

// textsOf returns all that the model put in a request.
func textsOf(params mcp.Object) (texts []string) {
	for _, key := range []string{"arguments", "uri", "argument", "context", "content", "_meta"} {
		for leaf := range outputs.LeavesAndKeys(params[key]) {
			if key != "_meta" || leaf.Path != "progressToken" {
				texts = append(texts, leaf.Text)
			}
		}
	}
	return texts
}

func (s *server) runLane() {
	for {
		select {
		case <-s.guard.ctx.Done():
			return
		case work := <-s.lane:
			work()
		}
	}
}
