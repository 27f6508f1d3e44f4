package mcp

import (
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

func isHandshake(e sandboxscan.Exchange) bool { return e.Method == Discover || e.Method == Initialize }

// Unanswered returns the subjects of the requests that got no reply after the handshake, the earliest first.
func Unanswered(c *sandboxscan.Conversation) (subjects []string) {
	if c.Excess != "" { // then it was we who stopped listening
		return nil
	}
	seen := map[string]bool{}
	for _, e := range c.Exchanges {
		if e.Reply == nil && !isHandshake(e) && !seen[e.Subject] {
			seen[e.Subject], subjects = true, append(subjects, e.Subject)
		}
	}
	return subjects
}

// LastCallAnswered returns the subject of the last tool call before any request went unanswered, or "".
func LastCallAnswered(c *sandboxscan.Conversation) (subject string) {
	for _, e := range c.Exchanges {
		if e.Reply == nil && !isHandshake(e) {
			break
		}
		if e.Method == CallTool {
			subject = e.Subject
		}
	}
	return subject
}

// Worked returns the subjects of which a call, or a read, succeeded.
func Worked(c *sandboxscan.Conversation) map[string]bool {
	worked := map[string]bool{}
	for _, e := range c.Exchanges {
		if e.Succeeded && slices.Contains([]string{CallTool, GetPrompt, ReadResource}, e.Method) {
			worked[e.Subject] = true
		}
	}
	return worked
}

// CommonError returns the words with which most of the tools that never worked first failed, or "".
// That is likelier to be the cause than is a complaint about one argument.
func CommonError(c *sandboxscan.Conversation, worked map[string]bool) (common string) {
	const compared = 24 // bytes, since a path or an id may follow
	heard, counts, most := map[string]bool{}, map[string]int{}, 0
	for _, e := range c.Exchanges {
		if e.Method != CallTool || worked[e.Subject] || heard[e.Subject] {
			continue
		}
		for leaf := range outputs.Leaves(e.Reply) {
			if leaf.Path == "error.message" || leaf.Key == "text" {
				start := leaf.Text[:min(len(leaf.Text), compared)]
				if heard[e.Subject], counts[start] = true, counts[start]+1; counts[start] > most {
					common, most = leaf.Text, counts[start]
				}
				break
			}
		}
	}
	return common
}
