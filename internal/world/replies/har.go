package replies

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

// A Recording is what we take from a HAR file.
type Recording struct {
	Replies []sandboxscan.Reply
	// Sent are the headers, URLs and bodies of its requests. They are never served, but tell which values are credentials.
	Sent []sandboxscan.Variable
}

type harHeader struct{ Name, Value string }

type harEntry struct {
	Request struct {
		Method, URL string
		Headers     []harHeader
		PostData    struct{ Text string }
	}
	Response *struct {
		Status  int
		Headers []harHeader
		Content struct {
			Size                     float64
			MimeType, Text, Encoding string
		}
	}
}

// ParseHAR reads an HTTP Archive. Its errors quote nothing of the file, which may hold credentials.
func ParseHAR(content []byte) (r Recording, err error) {
	text, err := files.Text(content)
	if err != nil {
		return r, err
	}
	var har struct{ Log struct{ Entries []harEntry } }
	if err := files.DecodeJSON(text, &har); err != nil {
		return r, fmt.Errorf("%w; save the recording again as HAR", err)
	}
	if len(har.Log.Entries) == 0 {
		return r, errors.New("it has nothing in log.entries; save some requests as HAR, from a browser or a proxy")
	}
	for i, entry := range har.Log.Entries {
		reply, isUsable, err := entry.reply()
		if err != nil {
			return r, fmt.Errorf("entry %d %w", i+1, err)
		}
		if isUsable {
			r.Replies = append(r.Replies, reply)
		}
		r.Sent = append(r.Sent, entry.sent()...)
	}
	if len(r.Replies) == 0 {
		return r, errors.New("none of its entries has a whole reply over HTTP; save the recording with its content")
	}
	r.Replies = arrange(r.Replies)
	return r, nil
}

var methodName = regexp.MustCompile(`^[A-Za-z-]+$`)

// droppedHeaders describe the recorded connection or encoding, or hold a session.
var droppedHeaders = strings.Fields(`Connection Keep-Alive Proxy-Authenticate Proxy-Authorization Proxy-Connection Te Trailer
	Transfer-Encoding Upgrade Alt-Svc Content-Length Content-Encoding Cookie Set-Cookie Set-Cookie2`)

// reply's error completes "entry N ...". An entry is not usable if it was aborted, is not HTTP, or lost its body.
func (e harEntry) reply() (reply sandboxscan.Reply, isUsable bool, err error) {
	scheme, _, hasScheme := strings.Cut(strings.ToLower(e.Request.URL), "://")
	if strings.Contains(e.Request.URL, ":") && (!hasScheme || scheme != "http" && scheme != "https") {
		return reply, false, nil
	}
	address, err := url.Parse(e.Request.URL)
	switch {
	case err != nil || address.Hostname() == "" || !methodName.MatchString(e.Request.Method):
		return reply, false, errors.New("needs a request.method such as GET, and a request.url such as https://api.example.test/items")
	case e.Response == nil:
		return reply, false, errors.New("has no response")
	case e.Response.Status > 599:
		return reply, false, errors.New("has a response.status above 599")
	}
	content := e.Response.Content
	reply = sandboxscan.Reply{
		Method: strings.ToUpper(e.Request.Method), Host: strings.ToLower(address.Hostname()), Path: cmp.Or(address.EscapedPath(), "/"),
		Status: e.Response.Status, Header: servedHeaders(e.Response.Headers, content.MimeType), Body: []byte(content.Text),
	}
	if content.Encoding != "" {
		reply.Body, err = base64.StdEncoding.DecodeString(content.Text)
	}
	if err != nil || content.Encoding != "" && !strings.EqualFold(content.Encoding, "base64") {
		return reply, false, errors.New("has a response.content with an encoding, and it is not base64")
	}
	// A browser records the body from its cache, and the server under test has no cache.
	if reply.Status == http.StatusNotModified && len(reply.Body) > 0 {
		reply.Status = http.StatusOK
	}
	lostBody := len(reply.Body) == 0 && (reply.Status == http.StatusNotModified || reply.Status == http.StatusOK && content.Size > 0)
	return reply, reply.Status >= http.StatusOK && !lostBody, nil
}

func servedHeaders(recorded []harHeader, mimeType string) map[string]string {
	served := map[string]string{}
	for _, h := range recorded {
		name := http.CanonicalHeaderKey(h.Name)
		if httpguts.ValidHeaderFieldName(name) && !slices.Contains(droppedHeaders, name) {
			served[name] = strings.TrimPrefix(served[name]+", "+h.Value, ", ")
		}
	}
	if served["Content-Type"] == "" && mimeType != "" {
		served["Content-Type"] = mimeType
	}
	return served
}

func (e harEntry) sent() []sandboxscan.Variable {
	sent := []sandboxscan.Variable{{Value: e.Request.URL}, {Value: e.Request.PostData.Text}}
	for _, h := range e.Request.Headers {
		sent = append(sent, sandboxscan.Variable{Name: h.Name, Value: h.Value})
		if strings.EqualFold(h.Name, "Cookie") {
			for cookie := range strings.SplitSeq(h.Value, ";") {
				_, value, _ := strings.Cut(cookie, "=")
				sent = append(sent, sandboxscan.Variable{Name: h.Name, Value: value})
			}
		}
	}
	return sent
}

// arrange keeps one reply for each method, host and path, and a success if there is one.
// After those it adds their routes, since our calls do not have the ids that were recorded.
func arrange(recorded []sandboxscan.Reply) []sandboxscan.Reply {
	slices.SortStableFunc(recorded, func(a, b sandboxscan.Reply) int { return a.Status/100 - b.Status/100 })
	all := slices.Clone(recorded)
	for _, reply := range recorded {
		reply.Path = Route(Request{Path: reply.Path}).Path
		all = append(all, reply)
	}
	seen := map[[3]string]bool{}
	return slices.DeleteFunc(all, func(r sandboxscan.Reply) bool {
		key := [3]string{r.Method, r.Host, r.Path}
		isRepeat := seen[key]
		seen[key] = true
		return isRepeat
	})
}
