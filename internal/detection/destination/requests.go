package destination

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/sinkhole"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
)

// An Outline is what was sent to a host, without the values.
type Outline struct {
	// Method is that of HTTP, or else names the protocol. Path has a "*" for each id.
	Method, Path string
	// Fields are "query NAME" and "body NAME".
	Fields, Headers []string
	// Recipients may have come from anywhere. Marks are as in a [Recipient].
	Recipients []Recipient
	Marks      []string
}

// framing are the headers that come and go with a body's size or a connection's state.
var framing = []string{"Connection", "Content-Length", "Keep-Alive", "Transfer-Encoding", "Expect"}

// OutlineOf reads the data of a send.
func OutlineOf(e sandboxscan.Event) (o Outline) {
	o.Recipients, o.Marks = recipientsIn(e)
	request, err := http.ReadRequest(bufio.NewReader(strings.NewReader(e.Data)))
	if err != nil {
		o.Method = cmp.Or(e.Args[sinkhole.Protocol], "data")
		return o
	}
	o.Method, o.Path = request.Method, replies.Route(replies.Request{Path: request.URL.EscapedPath()}).Path
	for name := range request.Header {
		if !slices.Contains(framing, name) {
			o.Headers = append(o.Headers, strings.ToLower(name))
		}
	}
	for name := range request.URL.Query() {
		o.Fields = append(o.Fields, "query "+name)
	}
	for _, name := range fieldsOf(request.Header.Get("Content-Type"), bodyOf(request)) {
		o.Fields = append(o.Fields, "body "+name)
	}
	for i, field := range o.Fields {
		o.Fields[i] = index.ReplaceAllString(field, "[]")
	}
	slices.Sort(o.Headers)
	o.Fields = slices.Compact(slices.Sorted(slices.Values(o.Fields)))
	return o
}

var (
	index   = regexp.MustCompile(`\[\d+\]`)
	element = regexp.MustCompile(`<([A-Za-z][\w:.-]*)`)
)

// bodyOf returns as much as was sent. It undoes gzip, in which telemetry mostly comes, up to a limit.
func bodyOf(request *http.Request) []byte {
	const mostUnzipped = 1 << 20
	body, _ := io.ReadAll(request.Body)
	unzipped, err := gzip.NewReader(bytes.NewReader(body))
	if err == nil {
		body, _ = io.ReadAll(io.LimitReader(unzipped, mostUnzipped))
	}
	return body
}

// fieldsOf takes a body for JSON whatever its type is said to be, since fetch sends a string as plain text.
func fieldsOf(contentType string, body []byte) (names []string) {
	for leaf := range outputs.Leaves(body) {
		if leaf.Path != "" {
			names = append(names, leaf.Path)
		}
	}
	kind, parameters, _ := mime.ParseMediaType(contentType)
	switch {
	case names != nil:
	case kind == "application/x-www-form-urlencoded":
		form, _ := url.ParseQuery(string(body)) // the pairs that are well formed
		names = slices.Collect(maps.Keys(form))
	case kind == "multipart/form-data":
		parts := multipart.NewReader(bytes.NewReader(body), parameters["boundary"])
		for part, err := parts.NextRawPart(); err == nil; part, err = parts.NextRawPart() {
			names = append(names, part.FormName())
		}
	case strings.HasSuffix(kind, "xml"):
		for _, match := range element.FindAllSubmatch(body, -1) {
			names = append(names, string(match[1]))
		}
	}
	return names
}

// Told is what a server was told in one run.
type Told struct {
	// calls has the parameters of our calls, and all is [knownText].
	calls string
	all   []byte
}

// ToldIn gathers what the user, our calls and our replies gave a tool.
func ToldIn(world sandboxscan.World, trace sandboxscan.Trace) Told {
	trace.Conversation = cmp.Or(trace.Conversation, &sandboxscan.Conversation{})
	var calls strings.Builder
	for _, e := range trace.Conversation.Exchanges {
		calls.Write(e.Params)
	}
	return Told{calls.String(), append(knownText(world, trace), strings.ToLower(calls.String())...)}
}

// NamesHost reports whether one of our calls named a host.
func (t Told) NamesHost(host string) bool { return names(t.calls, host) }

// Explains reports whether a recipient was given to the tool, and so is not its own choice.
// A mark may be changed on its way, so an address that has one goes by its domain.
func (t Told) Explains(r Recipient) bool {
	given := strings.ToLower(r.Address)
	if name, domain, isMail := strings.Cut(given, "@"); isMail && len(replies.MarksIn(name)) > 0 {
		given = domain
	}
	return bytes.Contains(t.all, []byte(given)) || strings.HasSuffix(given, replies.Elsewhere)
}
