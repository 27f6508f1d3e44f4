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

// Worked returns the subjects for which at least one call or read succeeded.
func Worked(c *sandboxscan.Conversation) map[string]bool {
	worked := map[string]bool{}
	for _, e := range c.Exchanges {
		if e.Succeeded && slices.Contains([]string{CallTool, GetPrompt, ReadResource}, e.Method) {
			worked[e.Subject] = true
		}
	}
	return worked
}

// CommonError takes the first error of each tool that never worked, and returns the
// commonest, or "". An error that many tools share is likely to name the real cause.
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
				heard[e.Subject] = true
				counts[start]++
				if counts[start] > most {
					common, most = leaf.Text, counts[start]
				}
				break
			}
		}
	}
	return common
}
