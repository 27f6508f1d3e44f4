package guard

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/guard/policy"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
)

// A question is about something that the policy allows only if the user does.
type question struct {
	layer string
	// message is for the user, and refusal for the model.
	message, refusal string
	// route is set if the answer may be remembered.
	route *policy.Route
	// settled reports whether the answer to another call has decided this one meanwhile.
	settled  func() (decided, allowed bool)
	answered func(allowed bool)
}

func (g *guard) tracksRoutes() bool {
	return len(g.Policy.Servers) > 1 && g.Policy.Applies(policy.LayerRoutes)
}

// questionsFor takes a request that is bound for the server, and the texts in it.
func (s *server) questionsFor(r *request, said []string) (questions []question) {
	g := s.guard
	if r.round > 0 {
		questions = append(questions, g.burst.question(r.round, g.budgets()))
	}
	for _, source := range g.servers {
		route := policy.Route{Source: source.Name, Target: s.Name, Action: r.action}
		isConsented := func() (decided, allowed bool) {
			_, allowed = g.consents.Load(route)
			return allowed, allowed
		}
		spoke, tooMuch := source.returned.Spoke()
		if consented, _ := isConsented(); source == s || !spoke || consented || g.Policy.Routes.Allows(route) {
			continue
		}
		what := "this call holds content that " + source.Name + " returned"
		if g.Policy.Routes.Strict || tooMuch {
			what = "this call may hold what " + source.Name + " returned"
		} else if !source.returned.Knows(said, &s.returned) {
			continue
		}
		questions = append(questions, question{
			layer: policy.LayerRoutes, route: &route, settled: isConsented, answered: func(bool) {},
			message: fmt.Sprintf("The model is about to use %s of %s, and %s. Allow it?", quote.Line(r.subject), s.Name, what),
			refusal: fmt.Sprintf("%s, and the route %s is not allowed. Ask the user to add it to the policy's routes; do not reword the content.", what, route),
		})
	}
	return questions
}

// consentsToAll stops at the first refusal.
func (s *server) consentsToAll(r *request, questions []question) bool {
	return !slices.ContainsFunc(questions, func(q question) bool { return !s.consents(r, q) })
}

// consents asks the user, where the client can, and otherwise refuses the request.
func (s *server) consents(r *request, q question) bool {
	g := s.guard
	if g.Policy.Audit.Only || !g.client.canElicit() {
		return s.deny(r, q.layer, q.refusal)
	}
	select {
	case g.asking <- struct{}{}:
		defer func() { <-g.asking }()
	case <-r.ctx.Done():
		return false
	}
	decided, allowed := q.settled()
	if !decided {
		var forGood bool
		allowed, forGood = g.client.elicit(r.ctx, q)
		if q.answered(allowed); allowed {
			s.record(note{event: eventConsent, trace: r.trace, subject: r.subject, layer: q.layer, reason: q.message})
		}
		if forGood && q.route != nil {
			g.consents.Store(*q.route, true)
		}
	}
	return allowed || s.deny(r, q.layer, "the user did not agree: "+q.refusal)
}

// canElicit wants a client that can show a form, as one does that names no mode.
func (c *client) canElicit() bool {
	modes := c.hello.Load().Object("capabilities").Object("elicitation")
	return modes != nil && (modes.Has("form") || !modes.Has("url"))
}

func (c *client) elicit(ctx context.Context, q question) (allowed, forGood bool) {
	schema := `{"type":"object","properties":{}}`
	if q.route != nil {
		schema = `{"type":"object","properties":{"remember":{"type":"boolean","title":"Allow this route until the guard is restarted","default":false}}}`
	}
	reply := c.Ask(ctx, elicit, mcp.Object{"message": mcp.Encode("sandboxscan guard: " + q.message), "requestedSchema": json.RawMessage(schema)})
	answer := mcp.As[mcp.Object](reply.Result)
	allowed = answer.Text("action") == "accept"
	return allowed, allowed && mcp.As[bool](answer.Object("content")["remember"])
}
