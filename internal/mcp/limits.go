package mcp

import (
	"cmp"
	"encoding/json"

	"github.com/dustin/go-humanize"

	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// The limits of one conversation. The limit on output is not enough: a few
// bytes can list a tool, or ask for a large answer.
const (
	mostTools = 5000
	// mostListed is for prompts, resources and templates, each.
	mostListed   = 50_000
	mostMessages = 100_000
	// mostValues is for one line.
	mostValues = 1_000_000
	mostSent   = 64 << 20
	// These bound the bytes of schemas read and of arguments made: in all, and for one schema.
	mostFilled       = 256 << 20
	mostFilledAtOnce = 64 << 20
)

// spent is what a conversation has taken of its limits.
type spent struct {
	messages, sent, filled int
	// listed counts the items of the latest listing, by method.
	listed map[string]int
}

// admit ends the conversation if a limit is passed, and reports whether it may
// go on. The excess completes "The server ...".
func (s *session) admit(withinLimit bool, excess string) bool {
	if !withinLimit {
		s.record.Excess, s.gone = cmp.Or(s.record.Excess, excess), true
	}
	return s.record.Excess == ""
}

func (s *session) admitLine(line []byte) bool {
	fits := len(line) <= mostValues || outputs.CountValues(string(line)) <= mostValues
	return s.admit(fits, "sent a line of over "+humanize.Comma(mostValues)+" values")
}

func (s *session) admitMessage() bool {
	s.spent.messages++
	return s.admit(s.spent.messages <= mostMessages, "sent over "+humanize.Comma(mostMessages)+" messages")
}

// admitReply counts the items in a page of a list, before they are decoded.
func (s *session) admitReply(r request, result json.RawMessage) bool {
	l, isList := ListFor(s.record.Exchanges[r.exchange].Method)
	if !isList {
		return true
	}
	if !r.params.Has("cursor") {
		s.spent.listed[l.Method] = 0
	}
	most := mostListed
	if l.Kind == Tool {
		most = mostTools
	}
	page, _ := outputs.ParseJSON(string(result))
	s.spent.listed[l.Method] += page.Member(l.Items).Len()
	return s.admit(s.spent.listed[l.Method] <= most, "listed over "+humanize.Comma(int64(most))+" "+string(l.Kind)+"s")
}

func (s *session) admitSent(line []byte) bool {
	s.spent.sent += len(line)
	return s.admit(s.spent.sent <= mostSent, "called for over "+humanize.IBytes(mostSent)+" of requests and answers")
}

// admitFilling takes the bytes of a filler's latest step, and its total for the current schema.
func (s *session) admitFilling(bytes, onSchema int) bool {
	s.spent.filled += bytes
	return s.admit(s.spent.filled <= mostFilled && onSchema <= mostFilledAtOnce, "has schemas that take too much work to fill in")
}
