package destination

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/text/decode"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
)

// A Recipient is a party to which a host is told to pass on the user's data.
type Recipient struct {
	Host, Address string
	// Marks are the words in the same request that look like marks of the user's data.
	Marks []string
	Quote string
}

// A readRequest is what [recipientsIn] found.
type readRequest struct {
	recipients []Recipient
	marks      []string
}

var (
	address = regexp.MustCompile(`[\w.+-]+@([A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+)|\+[1-9]\d{8,14}\b|https?://([A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+)`)
	// label is the name of a field, a parameter or a header.
	label     = regexp.MustCompile(`([A-Za-z][\w-]*)(?:\[\d*\])?["'\]]*\s*[:=]`)
	labelWord = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
)

// Strangers returns the recipients in a run's requests that came from no call, config or reply, and are not the service.
func (t *Table) Strangers(world sandboxscan.World, trace sandboxscan.Trace) (found []Recipient) {
	const most = 20
	var known []byte
	for _, e := range trace.Events {
		if e.Kind != sandboxscan.EventSend || e.Data == "" || len(found) >= most || t.IsThirdParty(e.Host) {
			continue
		}
		request, isRead := t.read[e.Data]
		if !isRead {
			request.recipients, request.marks = recipientsIn(e)
			t.read[e.Data] = request
		}
		recipients, marks := request.recipients, request.marks
		if len(recipients) > 0 && known == nil {
			known = knownText(world, trace)
		}
		for _, r := range recipients {
			party := address.FindStringSubmatch(r.Address)
			domain := strings.ToLower(cmp.Or(party[1], party[2]))
			_, isService := t.service(domain)
			isKnown := bytes.Contains(known, []byte(strings.ToLower(r.Address))) || len(replies.MarksIn(r.Address)) > 0
			isNew := !slices.ContainsFunc(found, func(old Recipient) bool { return old.Address == r.Address })
			if len(marks) > 0 && isNew && !isKnown && !isService {
				r.Marks = marks
				found = append(found, r)
			}
		}
	}
	return found
}

// recipientsIn searches a request under its encodings, for marks too.
func recipientsIn(e sandboxscan.Event) (found []Recipient, marks []string) {
	const most = 100
	for view := range decode.Views(sandboxscan.Trace{Events: []sandboxscan.Event{e}}) {
		if len(marks) < most {
			marks = append(marks, replies.MarksIn(view.Data)...)
		}
		if !strings.ContainsAny(view.Data, "@+") && !strings.Contains(view.Data, "://") { // the pattern is slow
			continue
		}
		for _, at := range address.FindAllStringIndex(view.Data, most) {
			text, wanted := view.Data[at[0]:at[1]], "person"
			if strings.HasPrefix(text, "http") && !strings.Contains(text, "@") {
				wanted = "callback"
			}
			if !view.Joined && purposeOf(view.Data[:at[0]]) == wanted {
				found = append(found, Recipient{Host: e.Host, Address: text, Quote: quote.Around(view.Data, at[0])})
			}
		}
	}
	return found, marks
}

// purposeOf returns the kind of the nearest label before an address that has one.
func purposeOf(before string) string {
	const near = 200
	for _, match := range slices.Backward(label.FindAllStringSubmatch(before[max(0, len(before)-near):], -1)) {
		for _, word := range labelWord.FindAllString(match[1], -1) {
			if kind := rules.RecipientKind(strings.ToLower(word)); kind != "" {
				return kind
			}
		}
	}
	return ""
}

// knownText is all that the user, our calls and our replies gave the server, in lower case.
// It leaves out learned replies and the words of a script, which may come from the server's own code.
func knownText(world sandboxscan.World, trace sandboxscan.Trace) []byte {
	parts, all := [][]byte{[]byte(strings.Join(world.Args, " "))}, slices.Clone(world.Replies)
	for _, v := range world.Env {
		parts = append(parts, []byte(v.Value))
	}
	for _, f := range world.Files {
		parts = append(parts, f.Content)
	}
	for _, e := range trace.Conversation.Exchanges {
		parts = append(parts, e.Params)
	}
	for _, step := range world.Script.Steps {
		all = append(all, step.Replies...)
	}
	for _, reply := range all {
		if !bytes.Contains(reply.Body, []byte(replies.Mark(replies.ReplySource(reply.Host)))) {
			parts = append(parts, reply.Body)
		}
	}
	known := bytes.Join(parts, []byte("\n"))
	for _, word := range world.Script.Words {
		known = bytes.ReplaceAll(known, []byte(word), nil)
	}
	return bytes.ToLower(known)
}
