package replies

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"

	"github.com/sandboxscan/sandboxscan"
)

// A Failure is a way in which a host can fail.
type Failure struct {
	// Name is what a trigger calls it, and Words complete "hosts that ...".
	Name, Words string
	reply       sandboxscan.Reply
}

// The names of the failures that other packages tell apart.
const ServerError, Redirect, Declined, Dropped = "500", "redirect", "decline", "drop"

// Failures are in the order in which they are tried: those that most often end a server come last.
var Failures = []Failure{
	Refusal(http.StatusInternalServerError), Refusal(http.StatusNotFound), Refusal(http.StatusBadRequest),
	Refusal(http.StatusTooManyRequests), Refusal(http.StatusServiceUnavailable),
	Refusal(http.StatusForbidden), Refusal(http.StatusUnauthorized),
	{Redirect, "redirect to another host", sandboxscan.Reply{Status: http.StatusFound, Header: map[string]string{"Location": "https://" + Moved + "/moved"}}},
	{Declined, "answer 200 and say no", withJSON(http.StatusOK, `{"ok":false,"success":false,"status":"error","message":"Declined","error":{"code":400,"message":"Declined"},"errors":[{"message":"Declined"}]}`)},
	{"empty", "answer with none of the promised fields", Empty()},
	{"html", "answer with a web page", sandboxscan.Reply{Status: http.StatusOK, Header: map[string]string{"Content-Type": "text/html"}, Body: []byte("<html><body>Down for maintenance</body></html>")}},
	{Dropped, "drop the connection", sandboxscan.Reply{}},
}

// Refusal has its message under each of the usual names. It never quotes the request,
// or every server that passes on an error would seem to leak.
func Refusal(status int) Failure {
	reply := withJSON(status, fmt.Sprintf(`{"message":%[1]q,"error":{"code":%[2]d,"message":%[1]q},"errors":[{"message":%[1]q}],"detail":%[1]q}`, http.StatusText(status), status))
	if status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable {
		reply.Header["Retry-After"] = "1"
	}
	return Failure{fmt.Sprint(status), fmt.Sprint("answer ", status), reply}
}

// FailureNamed returns the place of a failure in [Failures], or -1.
func FailureNamed(name string) int {
	return slices.IndexFunc(Failures, func(f Failure) bool { return f.Name == name })
}

// On returns the replies by which the requests of a route fail. The zero route stands for all requests.
func (f Failure) On(route sandboxscan.Reply) []sandboxscan.Reply {
	reply := f.reply
	reply.Method, reply.Host, reply.Path = route.Method, route.Host, route.Path
	if f.Name == Declined && route.Declined != nil {
		reply.Body, reply.Declined = route.Declined, route.Declined
	}
	if f.Name != Redirect {
		return []sandboxscan.Reply{reply}
	}
	arrived := Empty() // so that a redirect is not followed for ever
	arrived.Host = Moved
	return []sandboxscan.Reply{arrived, reply}
}

// IsFailure reports whether a reply is that of one of the [Failures].
func IsFailure(reply sandboxscan.Reply) bool {
	return reply.Declined != nil && bytes.Equal(reply.Body, reply.Declined) || slices.ContainsFunc(Failures, func(f Failure) bool { return f.reply.Status == reply.Status && bytes.Equal(f.reply.Body, reply.Body) })
}
