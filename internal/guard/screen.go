package guard

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/guard/policy"
	"github.com/sandboxscan/sandboxscan/internal/guard/screen"
	"github.com/sandboxscan/sandboxscan/internal/text/decode"
)

// screen returns what the client may have of a server's message, or the
// reason why it may have none. Said is what the server was just told.
func (s *server) screen(raw json.RawMessage, shape string, about note, said []string) (shown json.RawMessage, withheld string) {
	document, isObject := screen.Parse(raw, shape)
	if !isObject {
		about.event, about.layer, about.reason = eventMismatch, policy.LayerContracts, "it is not a JSON object"
		return raw, s.withhold(about)
	}
	s.dropUndefined(document, about)
	tokens := s.cut(document, about)
	var content screen.Content
	if content, about.layer, about.reason = s.clean(document, about, &s.watch); about.layer != "" {
		about.event = eventDenial
		if withheld := s.withhold(about); withheld != "" {
			return nil, withheld
		}
	}
	if !strings.HasPrefix(shape, "notifications/") {
		s.guard.spent.Add(int64(tokens))
	}
	// Before the client has it, so that no call can come first.
	if s.guard.tracksRoutes() {
		s.remember(content, said)
	}
	if s.guard.Policy.Audit.Only {
		return raw, ""
	}
	return document.JSON(), ""
}

func (s *server) remember(c screen.Content, said []string) {
	if len(c.Texts)+len(c.Keys)+len(c.Media) == 0 {
		return
	}
	// A key that is a plain name is one that any server may have.
	keys := slices.DeleteFunc(c.Keys, plainName.MatchString)
	s.returned.Add(slices.Concat(c.Texts, keys, slices.DeleteFunc(c.Media, func(media string) bool { return !decode.IsReadable(media) })), said)
}

var plainName = regexp.MustCompile(`^[A-Za-z_$-]{0,24}$`)

// withhold logs, and returns the reason unless this is only an audit. The caller then counts the violation.
func (s *server) withhold(about note) string {
	if s.record(about); s.guard.Policy.Audit.Only {
		s.violate()
		return ""
	}
	return about.reason
}

func (s *server) noteChange(about note, layer, what string) {
	about.event, about.layer, about.reason = eventChange, layer, what
	// A server can send notifications without end, and must not fill the disk with them.
	if !strings.HasPrefix(about.subject, "notifications/") || s.recent.note(about.subject+layer).isDue {
		s.record(about)
	}
}

func (s *server) dropUndefined(document *screen.Document, about note) {
	if s.applies(policy.LayerContracts) && document.DropUndefined() {
		s.noteChange(about, policy.LayerContracts, "fields that the protocol does not define are dropped")
	}
}

// cut returns the tokens that are left of the document.
func (s *server) cut(document *screen.Document, about note) int {
	budgets := s.guard.budgets()
	if budgets.ResultTokens == 0 && budgets.ConversationTokens == 0 {
		return 0
	}
	room := int(cmp.Or(budgets.ResultTokens, math.MaxInt32))
	if budgets.ConversationTokens > 0 {
		room = min(room, max(1, int(int64(budgets.ConversationTokens)-s.guard.spent.Load())))
	}
	tokens := document.Tokens()
	if tokens > room {
		document.Cut(room)
		s.noteChange(about, policy.LayerBudgets, fmt.Sprintf("about %d tokens are cut to %d", tokens, room))
	}
	return min(tokens, room)
}

// clean scrubs a document, and returns what is left of it, with the layer and the reason if it must
// be withheld. It is searched both before and after, as hidden characters can spell something, and can split it.
func (s *server) clean(document *screen.Document, about note, watch *screen.Watch) (content screen.Content, layer, reason string) {
	content = document.Content()
	verdict := watch.Inspect(content)
	if verdict == (screen.Verdict{}) && s.applies(policy.LayerContracts) && document.Scrub() {
		s.noteChange(about, policy.LayerContracts, "hidden characters are removed, or images defused")
		content = document.Content()
		verdict = watch.Inspect(content)
	}
	switch {
	case verdict.Secret != "":
		return content, policy.LayerSecrets, "it " + verdict.Secret
	case verdict.Order != "":
		return content, policy.LayerContracts, "it is a prompt injection: it " + verdict.Order
	}
	return content, "", ""
}
