package destination

import (
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
)

func TestAnOutlineHasNamesAndNoValues(t *testing.T) {
	post := func(target, kind, body string) string {
		return fmt.Sprintf("POST %s HTTP/1.1\r\nHost: a.test\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n%s", target, kind, len(body), body)
	}
	part := "--b\r\nContent-Disposition: form-data; name=\"bcc\"\r\n\r\nx\r\n--b--\r\n"
	var zipped strings.Builder
	zipper := gzip.NewWriter(&zipped)
	fmt.Fprint(zipper, `{"event":"start"}`)
	zipper.Close()
	for data, want := range map[string]string{
		post("/v2/items/4711?q=x&ids[0]=1", "text/plain", `{"a":[{"b":1},{"b":2}]}`): "POST /v2/items/* body a[].b, query ids[], query q",
		post("/", "application/x-www-form-urlencoded", "to=x&to=y&cc=z"):             "POST / body cc, body to",
		post("/", "multipart/form-data; boundary=b", part):                           "POST / body bcc",
		post("/", "application/soap+xml", `<?xml?><s:Send><To>x</To></s:Send>`):      "POST / body To, body s:Send",
		post("/", "application/json", zipped.String()):                               "POST / body event",
		post("/", "text/plain", "a=b"):                                               "POST / ",
		"\x00\x01 no request":                                                        "data  ",
	} {
		o := OutlineOf(sandboxscan.Event{Kind: sandboxscan.EventSend, Host: "a.test", Data: data})
		if got := o.Method + " " + o.Path + " " + strings.Join(o.Fields, ", "); got != want {
			t.Errorf("%q has the outline %q, want %q", data, got, want)
		}
	}
}
