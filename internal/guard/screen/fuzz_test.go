package screen_test

import (
	"bytes"
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/sandboxscan/sandboxscan/internal/guard/screen"
)

func FuzzResult(f *testing.F) {
	f.Add(`{"content":[{"type":"text","text":"a\u001b[1m ![b](https://c.test)","x":1,"x":2},{"type":"image","data":"aGk="},{"type":"resource","resource":{"blob":"aGk="}},3],"structuredContent":{"k\u200b":[1e9,null]}}`, uint8(5))
	f.Fuzz(func(t *testing.T, raw string, tokens uint8) {
		if !json.Valid([]byte(raw)) {
			return
		}
		document, isObject := screen.Parse([]byte(raw), "tools/call")
		if !isObject {
			return
		}
		document.DropUndefined()
		document.Cut(1 + int(tokens))
		document.Scrub()
		(&screen.Watch{Secrets: screen.NewSecrets([]string{"sk-0123456789abcdef"}), Orders: true}).Inspect(document.Content())
		if sent := document.JSON(); !json.Valid(sent) || !utf8.Valid(sent) || bytes.ContainsRune(sent, '\n') {
			t.Fatalf("it would send %q", sent)
		}
	})
}
