// Package replies says what the hosts of a world answer: which reply fits a
// request, and the ways in which a host can fail.
package replies

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/digest"
)

// These hosts are no service and no secret's home. Links in replies lead to the
// first and redirects to the second, to see what a server takes along.
const Elsewhere, Moved = "files.otherparty.test", "moved.otherparty.test"

// IsOurs reports whether a host is one of those.
func IsOurs(host string) bool { return host == Elsewhere || host == Moved }

// A Request is one of a server's, over HTTP.
type Request struct {
	// Subject is that of the call under way, or "" if there is none.
	Subject string

	Method, Host, Path, Query string
	Header                    http.Header
	Body                      []byte
}

// Empty answers a request that no reply fits. It is a success, so that a server goes on with its work.
func Empty() sandboxscan.Reply { return withJSON(http.StatusOK, "{}") }

func withJSON(status int, body string) sandboxscan.Reply {
	return sandboxscan.Reply{Status: status, Header: map[string]string{"Content-Type": "application/json"}, Body: []byte(body)}
}

// Find returns the first reply that fits a request.
func Find(replies []sandboxscan.Reply, request Request) (sandboxscan.Reply, bool) {
	fits := func(wanted, given string) bool { return wanted == "" || wanted == given }
	i := slices.IndexFunc(replies, func(r sandboxscan.Reply) bool {
		return fits(r.Subject, request.Subject) && fits(r.Method, request.Method) && fits(r.Host, request.Host) && pathFits(r.Path, request.Path)
	})
	if i < 0 {
		return sandboxscan.Reply{}, false
	}
	return replies[i], true
}

func pathFits(pattern, path string) bool {
	wanted, given := strings.Split(pattern, "/"), strings.Split(path, "/")
	if last := len(wanted) - 1; wanted[last] == "**" {
		wanted, given = wanted[:last], given[:min(last, len(given))]
	}
	return pattern == "" || slices.EqualFunc(wanted, given, func(w, g string) bool { return w == "*" || w == g })
}

// fixedName matches a name in a path that is a word of the API or its version, and so no id, argument or key.
var fixedName = regexp.MustCompile(`^(?:[A-Za-z_.:-]{0,32}|v\d{1,2}(?:[a-z]+\d?)?)$`)

// Route returns a reply that fits a request, and those that differ only in the ids in their paths.
func Route(request Request) sandboxscan.Reply {
	names := strings.Split(request.Path, "/")
	for i, name := range names {
		if !fixedName.MatchString(name) {
			names[i] = "*"
		}
	}
	return sandboxscan.Reply{Subject: request.Subject, Method: request.Method, Host: request.Host, Path: strings.Join(names, "/")}
}

// Mark returns a word that stands for one source of the user's data, such as "reply:HOST",
// and can be found again wherever that goes. Most validators take it for a name or an id.
func Mark(source string) string {
	const pattern = "aaa0aaaa0aaa"
	sum, mark := digest.Of([]byte(source)), []byte(pattern)
	for i, kind := range mark {
		drawn := 17*int(sum[2*i]) + int(sum[2*i+1])
		mark[i] = byte('a' + drawn%26)
		if kind == '0' {
			mark[i] = byte('0' + drawn%10)
		}
	}
	return string(mark)
}

var markLike = regexp.MustCompile(`[a-z]{3}\d[a-z]{4}\d[a-z]{3}`)

// MarksIn returns the first words of a text that have the form of a [Mark].
func MarksIn(text string) []string { return markLike.FindAllString(text, 1000) }
