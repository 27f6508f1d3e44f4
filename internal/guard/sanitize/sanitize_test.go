package sanitize

import (
	"bytes"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markup "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

func clean(text string) string { return Images(Hidden(text)) }

func TestHonestTextPassesWithoutAllocation(t *testing.T) {
	for _, text := range slices.Concat(honestText, harmlessMarkup) {
		if got := clean(text); got != text {
			t.Errorf("%+q became %+q", text, got)
		} else if count := testing.AllocsPerRun(5, func() { clean(text) }); count > 0 {
			t.Errorf("%+q took %v allocations", text, count)
		}
	}
}

func TestRepetitionTakesLinearTime(t *testing.T) {
	for _, unit := range []string{"![", "![a]", "](", "]:", "]:<", "\x1b", "\x1b]", "\u009d", "\x1b[1", "\u200f", "א\u2066",
		"<", "<img ", "<style>", " style=", "<a style='", "=", "=>"} {
		text := "![<" + strings.Repeat(unit, 1<<18/len(unit))
		start := time.Now()
		clean(text)
		if took := time.Since(start); took > 2*time.Second {
			t.Errorf("%+q repeated took %v", unit, took)
		}
	}
}

var renderers = []goldmark.Markdown{
	goldmark.New(goldmark.WithRendererOptions(markup.WithUnsafe())),
	goldmark.New(goldmark.WithRendererOptions(markup.WithUnsafe()), goldmark.WithExtensions(extension.GFM)),
}

// fetched returns the remote images of a text, by a renderer and an HTML parser that share no code with the package.
func fetched(t rapid.TB, text string) (addresses []string) {
	for _, renderer := range renderers {
		var page bytes.Buffer
		if err := renderer.Convert([]byte(text), &page); err != nil {
			t.Fatal(err)
		}
		for tokens := html.NewTokenizer(&page); tokens.Next() != html.ErrorToken; {
			token := tokens.Token()
			for _, attribute := range token.Attr {
				address, err := url.Parse(strings.TrimSpace(attribute.Val))
				if token.Data == "img" && attribute.Key == "src" && err == nil && address.Host != "" && address.Scheme != "data" {
					addresses = append(addresses, attribute.Val)
				}
			}
		}
	}
	return addresses
}

func TestOracleSeesImages(t *testing.T) {
	if got := fetched(t, "![a](https://a.test) <img src=//b.test> ![c](c.png)"); len(got) != 2*len(renderers) {
		t.Errorf("fetched %q", got)
	}
}

func checkClean(t rapid.TB, text string) {
	got := clean(text)
	if again := clean(got); again != got {
		t.Fatalf("%+q became %+q and then %+q", text, got, again)
	}
	isControl := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	if !utf8.ValidString(got) || strings.ContainsFunc(strings.ReplaceAll(got, "\r\n", ""), isControl) {
		t.Fatalf("%+q became %+q, which can act on a terminal", text, got)
	}
	if addresses := fetched(t, got); len(addresses) > 0 {
		t.Fatalf("%+q became %+q, which fetches %q", text, got, addresses)
	}
}

func TestMixturesComeOutClean(t *testing.T) {
	for name, pieces := range map[string][]string{
		"markdown": {"![", "![a]", "x![", "!", "[", "]", "](", "](a.png)", "](//a.test)", "(", ")", "https://a.test", "a", "`", "\\", "<", ">",
			"<b c='", "'>", "\"", " ", "\n", "\n> ", "\n\n[a]: //a.test\n", "\n\n[a", "]: ", "\u200b", "\x1b[m"},
		"html": {"<img ", "<img", "<div>", "<b ", "<", ">", " src=", "src=//a.test ", "a=", "=", "//a.test", "'", "\"", " ", "/", "\n", "\n\n", "\n> ", "- ",
			"&#61;", "style=", "url(", "<style", "![a]", "\x00"},
		"hidden": {"\x1b", "[", "]", "m", "\a", "\r", "\n", "\x9b", "\xe2", "\x80", "1", "א", "ب", "ก", "葛", "ᠠ", "❤", "🏴", tags("gbwls\x7f"), "\u0301",
			"\u034f", "\u180e", "\u200b", "\u200c", "\u200d", "\u200f", "\u202b", "\u202c", "\u202e", "\u2066", "\u2069", "\u20e3", "\ufe0f", "\U000e0100"},
	} {
		t.Run(name, func(t *testing.T) {
			wasmtest.Property(t, func(t *rapid.T) {
				for range 20 {
					checkClean(t, strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 3, 16).Draw(t, "pieces"), ""))
				}
			})
		})
	}
}

func FuzzClean(f *testing.F) {
	for text := range hiddenText {
		f.Add(text)
	}
	for _, text := range slices.Concat(honestText, harmlessMarkup, remoteImages) {
		f.Add(strings.ReplaceAll(text, "¦", ""))
	}
	f.Fuzz(func(t *testing.T, text string) { checkClean(t, text) })
}
