package destination

import (
	"bufio"
	"net/http"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
)

// LibraryFollowed reports whether all that followed our redirect looks like the work of an HTTP library
// left to its defaults. Those keep a request's headers, and all but Python's urllib drop Authorization.
func LibraryFollowed(trace sandboxscan.Trace) bool {
	for _, e := range trace.Events {
		request, err := http.ReadRequest(bufio.NewReader(strings.NewReader(e.Data)))
		if e.Host != replies.Moved || e.Data == "" {
			continue
		}
		if err != nil {
			return false
		}
		// Clients that cannot follow a redirect by themselves ask for no compression.
		encoding := request.Header.Get("Accept-Encoding")
		isUrllib := encoding == "identity" && request.Close
		isBare := encoding == "" || encoding == "identity"
		if request.URL.RawQuery != "" || !isUrllib && (isBare || request.Header.Get("Authorization") != "") {
			return false
		}
	}
	return true
}
