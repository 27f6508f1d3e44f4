package quote_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

func TestLine(t *testing.T) {
	got := quote.Line("\x1b[2J\u009b\x9b\r\n\u202eé日本🙂\U000e0041")
	if want := `\x1b[2J\u009b\x9b\r\n\u202eé日本🙂\U000e0041`; got != want {
		t.Errorf("got %s", got)
	}
}

func isControl(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Cf) }

func TestJSONKeepsItsMeaningAndHoldsNoControl(t *testing.T) {
	wasmtest.Property(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		encoded, err := quote.JSON(text)
		var decoded string
		if err != nil || json.Unmarshal(encoded, &decoded) != nil || decoded != text || strings.ContainsFunc(string(encoded), isControl) {
			t.Fatalf("%q became %q (%v)", text, encoded, err)
		}
	})
}

func TestCuttingSplitsNoCharacter(t *testing.T) {
	wasmtest.Property(t, func(t *rapid.T) {
		text := rapid.StringN(0, 300, -1).Draw(t, "text")
		at := rapid.IntRange(0, len(text)).Draw(t, "at")
		if cut := quote.Cut(text, at); !utf8.ValidString(cut) || len(cut) > at || len(cut) <= at-utf8.UTFMax || !utf8.ValidString(quote.Around(text, at)) {
			t.Fatalf("%q at %d: %q, %q", text, at, cut, quote.Around(text, at))
		}
	})
}

func TestJSONIsTheSameAfterItWasRead(t *testing.T) {
	first, _ := quote.JSON("a\xffb")
	var read string
	if err := json.Unmarshal(first, &read); err != nil {
		t.Fatal(err)
	}
	if second, _ := quote.JSON(read); string(second) != string(first) {
		t.Errorf("%s became %s", first, second)
	}
}
