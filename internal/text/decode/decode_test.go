package decode_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/ascii85"
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/text/decode"
	"github.com/sandboxscan/sandboxscan/internal/text/shape"
)

const token = "k3Jd8Lq0Zx7Vb2Nm5Rt9Wc4Yh6"

func find(secret, stdout string) string {
	for _, m := range decode.Find(sandboxscan.Trace{Stdout: []byte(stdout)}, shape.Of(secret, false)) {
		return strings.TrimSpace(fmt.Sprintf("%s %d-%d", decode.Explain(m.Layers), m.Bytes.First, m.Bytes.Last))
	}
	return ""
}

func b64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func through[W io.WriteCloser](newWriter func(io.Writer) W, text string) string {
	var out bytes.Buffer
	w := newWriter(&out)
	if _, err := io.WriteString(w, text); err != nil || w.Close() != nil {
		panic("writing to memory failed")
	}
	return out.String()
}

func eachByte(format string) (text string) {
	for _, b := range []byte(token) {
		text += fmt.Sprintf(format, b)
	}
	return text
}

func TestLayers(t *testing.T) {
	long := strings.Repeat(token+" is compressed, ", 20)
	for stdout, want := range map[string]string{
		"key=" + token:                     "0-25",
		token[4:20]:                        "4-19",
		b64(through(gzip.NewWriter, long)): "base64 of gzip 0-25",
		fmt.Sprintf("%x", through(zlib.NewWriter, long)): "hex of zlib 0-25",
		through(ascii85.NewEncoder, token):               "ascii85 0-25",
		b64(decode.ROT13(b64(token))):                    "base64 of ROT13 of base64 0-25",
		eachByte("%%%02X"):                               "hex 0-25",
		eachByte("&#%d;"):                                "decimal bytes 0-25",
		eachByte(`\u%04x`):                               "backslash escapes 0-25",
		eachByte("%08b"):                                 "binary digits 0-25",
		eachByte("%c\x00"):                               "UTF-16 0-25",
		eachByte("part %c sent\n"):                       "0-25",
		eachByte("%c-"):                                  "separated pieces 0-25",
		eachByte(`{"n":1,"c":"%c"}` + "\n"):              "0-25",
		strings.Map(func(r rune) rune { return r + 0xe0000 }, token): "invisible characters 0-25",
		token[13:] + " comes after " + token[:13]:                    "0-25",
	} {
		if got := find(token, stdout); got != want {
			t.Errorf("%q: got %q, want %q", stdout, got, want)
		}
	}
}

func TestAnyStackOfEncodingsAtAnyAlignment(t *testing.T) {
	encodings := []func([]byte) string{base64.RawURLEncoding.EncodeToString, base32.StdEncoding.EncodeToString, hex.EncodeToString}
	wasmtest.Property(t, func(t *rapid.T) {
		text := token
		for range rapid.IntRange(1, 3).Draw(t, "layers") {
			padding := rapid.StringMatching(`[a-f]{0,7}`)
			text = padding.Draw(t, "outside") + rapid.SampledFrom(encodings).Draw(t, "encoding")([]byte(padding.Draw(t, "inside")+text+"."))
		}
		if got := find(token, text); !strings.HasSuffix(got, " 0-25") {
			t.Fatalf("%q: got %q", text, got)
		}
	})
}

func TestAShortOrOrdinaryTokenDoesNotMatchByChance(t *testing.T) {
	for _, secret := range []string{"abcd", "8080", "password", "0123456789abcdef", "aaaaaaaaaaaaaaaaaaaaaaaa"} {
		if got := find(secret, `{"note":"`+secret+`"}`); got != "" {
			t.Errorf("%q: got %q", secret, got)
		}
	}
	if got := find("x7Gq2p", `{"note":"x7Gq2p"}`); got != "0-5" {
		t.Errorf("six random characters: got %q", got)
	}
}

func TestWorkIsBounded(t *testing.T) {
	bomb := b64(through(gzip.NewWriter, strings.Repeat("A", 50<<20)))
	deep := token
	for range 6 {
		deep = b64(deep)
	}
	total := 0
	for view := range decode.Views(sandboxscan.Trace{Stdout: []byte(bomb + "\n" + deep)}) {
		total += len(view.Data)
		if len(view.Layers) > 4 {
			t.Fatalf("it peeled %q", view.Layers)
		}
	}
	if total > 64<<20 {
		t.Errorf("it made %d bytes", total)
	}
}

func TestTheEndOfAFloodIsPeeledInFull(t *testing.T) {
	var lines []string
	for i := range 100_000 {
		lines = append(lines, fmt.Sprintf("line %d of a very long and dull log", i))
	}
	if got := find(token, strings.Join(slices.Concat(lines, []string{b64(b64(token))}), "\n")); got != "base64 of base64 0-25" {
		t.Errorf("got %q", got)
	}
}

func FuzzFind(f *testing.F) {
	f.Add(token, b64(through(gzip.NewWriter, token))+`{"a":"\u200b%41&#65;"}`)
	f.Fuzz(func(t *testing.T, secret, stdout string) {
		for _, m := range decode.Find(sandboxscan.Trace{Stdout: []byte(stdout)}, shape.Of(secret, true)) {
			if m.Bytes.First < 0 || m.Bytes.Last < m.Bytes.First || m.Bytes.Last >= len(secret) {
				t.Errorf("got %+v", m)
			}
		}
	})
}
