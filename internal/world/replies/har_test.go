package replies_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/sandboxscan/sandboxscan/internal/world/replies"
)

func recordedGet(url, response string) string {
	return fmt.Sprintf(`{"request": {"method": "GET", "url": %q}, "response": %s}`, url, response)
}

func archiveOf(entries ...string) string {
	return `{"log": {"entries": [` + strings.Join(entries, ",") + `]}}`
}

func TestARecordingAnswersByMethodHostAndPath(t *testing.T) {
	har, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(archiveOf(
		recordedGet("data:text/plain,a://b", `{"status": 200}`),
		recordedGet("https://a.test/items/1", `{"status": 401}`),
		recordedGet("https://A.test:8443/items/1?x=y", `{"status": 200, "content": {"text": "b25l", "encoding": "base64", "mimeType": "text/plain"}, "headers": [
			{"name": ":status", "value": "200"}, {"name": "content-encoding", "value": "br"}, {"name": "set-cookie", "value": "a=b"},
			{"name": "link", "value": "a"}, {"name": "Link", "value": "b"}]}`),
		recordedGet("https://a.test/items/2", `{"status": 304, "content": {"text": "twö"}}`),
		recordedGet("https://a.test/aborted", `{"status": 0}`),
		recordedGet("https://a.test/lost", `{"status": 200, "content": {"size": 9}}`),
	))
	recording, err := replies.ParseHAR([]byte(har))
	if err != nil {
		t.Fatal(err)
	}
	for request, want := range map[string]string{
		"GET a.test /items/1": "200 one", "GET a.test /items/2": "200 twö", "GET a.test /items/77": "200 one",
		"POST a.test /items/1": "", "GET b.test /items/1": "", "GET a.test /aborted": "", "GET a.test /lost": "",
	} {
		words, got := strings.Fields(request), ""
		if reply, found := replies.Find(recording.Replies, replies.Request{Method: words[0], Host: words[1], Path: words[2]}); found {
			got = fmt.Sprintf("%d %s", reply.Status, reply.Body)
		}
		if got != want {
			t.Errorf("%s gets %q, want %q", request, got, want)
		}
	}
	if got := recording.Replies[0].Header; !maps.Equal(got, map[string]string{"Content-Type": "text/plain", "Link": "a, b"}) {
		t.Errorf("the headers are %v", got)
	}
}

func TestABadRecordingIsRefusedWithoutBeingQuoted(t *testing.T) {
	for har, want := range map[string]string{
		`{"log": hidden`:    "line 1",
		`{"hidden": "yes"}`: "log.entries",
		archiveOf(recordedGet("https://a.test/%zzhidden", `{}`)):                                           "entry 1 needs",
		archiveOf(recordedGet("https://a.test", `null`)):                                                   "entry 1 has no response",
		archiveOf(recordedGet("https://a.test", `{"status": "hidden"}`)):                                   "wrong type",
		archiveOf(recordedGet("https://a.test", `{"status": 0}`)):                                          "with its content",
		archiveOf(recordedGet("https://a.test", `{"content": {"text": "hidden!", "encoding": "base64"}}`)): "not base64",
	} {
		_, err := replies.ParseHAR([]byte(har))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hidden") {
			t.Errorf("%s: %v", har, err)
		}
	}
}
