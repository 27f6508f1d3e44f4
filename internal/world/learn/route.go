package learn

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
)

// A route is what is known of the requests of one subject that get the same reply.
type route struct {
	// Reply has the fields that choose requests, and the status.
	sandboxscan.Reply
	root *shape
	// document, if it has a body, is served in place of JSON.
	document rules.Document
	lists    listStyle
	// headers are those of the first request. No reply may repeat a part of them.
	headers string

	// noted is the reply with its note to the probe.
	noted sandboxscan.Reply
	// asked counts the requests of the try under way.
	asked          int
	parsed, worked bool
}

func idOf(r sandboxscan.Reply) string {
	return digest.Of(fmt.Appendf(nil, "%q %q %q %q", r.Subject, r.Method, r.Host, r.Path))[:12]
}

func newRoute(request replies.Request, envelope map[string]string) *route {
	r := &route{Reply: replies.Route(request), root: &shape{members: map[string]*shape{}}, document: documentFor(request)}
	r.Status = http.StatusOK
	for name, values := range request.Header {
		if rules.IsCredentialName(name) {
			r.headers += fmt.Sprintf("%.4096s\n", strings.Join(values, "\n"))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(envelope)) {
		r.root.members[name] = &shape{name: name, depth: 1, inherited: envelope[name]}
	}
	r.refresh()
	return r
}

// documentFor returns what a request wants in place of JSON, if anything.
func documentFor(request replies.Request) rules.Document {
	accept, documents := request.Header.Get("Accept"), rules.Documents()
	for _, d := range documents {
		if strings.Contains(accept, "json") {
			break
		}
		if d.Path != nil && d.Path.MatchString(request.Path) {
			return d
		}
	}
	for _, d := range slices.Backward(documents) {
		if strings.HasPrefix(accept, d.MediaType) && !strings.Contains(accept, "json") {
			return d
		}
	}
	return rules.Document{}
}

func (r *route) mark() string { return replies.Mark("reply:" + r.Host) }

func (r *route) reply(variant int) sandboxscan.Reply {
	reply, _ := r.render(variant)
	return reply
}

// declined returns the body that says no, or nil if the code was seen to look for no such thing.
func (r *route) declined() []byte {
	hasSay := func(s *shape) bool { return s.declining(true) != s.choices()[0] }
	for _, member := range r.root.members {
		if hasSay(member) || slices.ContainsFunc(slices.Collect(maps.Values(member.members)), hasSay) {
			return r.reply(declining).Body
		}
	}
	return nil
}

// render also returns the paths of the members that it left out on purpose.
func (r *route) render(variant int) (reply sandboxscan.Reply, absent []string) {
	reply = r.Reply
	switch {
	case r.Status == http.StatusNoContent:
	case r.document.Body != "":
		reply.Header = map[string]string{"Content-Type": r.document.MediaType}
		reply.Body = []byte(strings.ReplaceAll(r.document.Body, "MARK", r.mark()))
	default:
		w := writer{route: r, mark: r.mark(), variant: variant, absent: []string{}}
		reply.Header = map[string]string{"Content-Type": "application/json"}
		reply.Body = []byte(w.value(r.root, position{}))
		absent = w.absent
	}
	return reply, absent
}

// A note tells the probe which route a reply is of, and which members must not be made up.
type note struct {
	Route    string   `json:"route"`
	Unwanted string   `json:"unwanted"`
	Absent   []string `json:"absent"`
}

// refresh makes the noted reply anew, and reports whether it has changed.
func (r *route) refresh() (changed bool) {
	reply, absent := r.render(0)
	if absent != nil {
		text, _ := json.Marshal(note{idOf(r.Reply), rules.Members()[0].Name.String(), absent})
		reply.Body = slices.Concat(reply.Body[:1], asWhiteSpace(text), reply.Body[1:])
	}
	changed = !bytes.Equal(reply.Body, r.noted.Body)
	r.noted = reply
	return changed
}

// asWhiteSpace writes data in base 4, with the four characters that JSON ignores.
func asWhiteSpace(data []byte) (space []byte) {
	const digits = " \t\n\r"
	for _, b := range data {
		space = append(space, digits[b>>6], digits[b>>4&3], digits[b>>2&3], digits[b&3])
	}
	return space
}
