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
	// mostListed is for each other kind, of which only a few are tried.
	mostListed   = 50_000
	mostMessages = 100_000
	// mostValues is for one line.
	mostValues = 1_000_000
	mostSent   = 64 << 20
	// mostFilled is the bytes of schemas read and of values made, and mostFilledAtOnce that for one schema.
	mostFilled       = 256 << 20
	mostFilledAtOnce = 64 << 20
)

// spent is what a conversation has taken of its limits.
type spent struct {
	messages, sent, filled int
	// listed is by method, since the last first page.
	listed map[string]int
}

// exceed ends the conversation.
func (s *session) exceed(excess string) {
	s.record.Excess, s.gone = cmp.Or(s.record.Excess, excess), true
}

func (s *session) admitLine(line []byte) bool {
	if len(line) > mostValues && outputs.CountValues(string(line)) > mostValues {
		s.exceed("sent a line of over " + humanize.Comma(mostValues) + " values")
	}
	return s.record.Excess == ""
}

func (s *session) admitMessage() bool {
	if s.spent.messages++; s.spent.messages > mostMessages {
		s.exceed("sent over " + humanize.Comma(mostMessages) + " messages")
	}
	return s.record.Excess == ""
}

// admitReply counts what it lists, before that is decoded.
func (s *session) admitReply(r request, result json.RawMessage) bool {
	for _, l := range Lists {
		if l.Method != s.record.Exchanges[r.exchange].Method {
			continue
		}
		if !r.params.Has("cursor") {
			s.spent.listed[l.Method] = 0
		}
		most := mostListed
		if l.Kind == Tool {
			most = mostTools
		}
		page, _ := outputs.ParseJSON(string(result))
		if s.spent.listed[l.Method] += page.Member(l.Items).Len(); s.spent.listed[l.Method] > most {
			s.exceed("listed over " + humanize.Comma(int64(most)) + " " + string(l.Kind) + "s")
		}
	}
	return s.record.Excess == ""
}

func (s *session) admitSent(line []byte) bool {
	if s.spent.sent += len(line); s.spent.sent > mostSent {
		s.exceed("called for over " + humanize.IBytes(mostSent) + " of requests and answers")
	}
	return s.record.Excess == ""
}

// admitFilling takes more work of a filler, and all that it has done on its schema.
func (s *session) admitFilling(bytes, onSchema int) bool {
	if s.spent.filled += bytes; s.spent.filled > mostFilled || onSchema > mostFilledAtOnce {
		s.exceed("has schemas that take too much work to fill in")
	}
	return s.record.Excess == ""
}
