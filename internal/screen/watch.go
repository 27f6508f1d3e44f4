package screen

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sandboxscan/sandboxscan/internal/decode"
	"github.com/sandboxscan/sandboxscan/internal/injection"
	"github.com/sandboxscan/sandboxscan/internal/outputs"
)

// A Watch reads all that one server sends. It is safe for concurrent use.
type Watch struct {
	// Secrets may be nil, and Orders false, to leave those alone.
	Secrets *Secrets
	Orders  bool

	lock sync.Mutex
	// pieces adds up over every message, and size is that of them all.
	pieces *decode.Tally
	size   int
}

// A Verdict completes "The text ...", in words that are never the server's. What was not found is empty.
type Verdict struct{ Secret, Order string }

// Inspect searches content through every layer of encoding.
func (w *Watch) Inspect(c Content) (v Verdict) {
	if w.Secrets == nil && !w.Orders {
		return v
	}
	w.lock.Lock()
	defer w.lock.Unlock()
	texts := slices.Concat(distinctIfLong(c.Texts), c.Keys)
	// One search of all the strings costs less than one of each, and finds what is split among them.
	whole := strings.Join(texts, "\n")
	roots := append([]string{whole}, c.Media...)
	if strings.Contains(whole, "\n") && wrapped.MatchString(whole) {
		roots = append(roots, strings.Join(strings.Fields(whole), ""))
	}
	if w.Orders {
		v.Order = plainOrder(texts, whole)
	}
	for _, root := range roots {
		findSecret := w.secretFinder(len(root))
		for view := range decode.ViewsOf(root) {
			if found := findSecret(view); found != "" {
				return Verdict{Secret: "holds " + found + under(view)}
			}
			if w.Orders && v.Order == "" && decode.IsReadable(view.Data) {
				v.Order = furtherOrder(view, texts)
			}
		}
	}
	return v
}

// wrapped is base64, or the like, that goes on after a line's end.
var wrapped = regexp.MustCompile(`[A-Za-z0-9+/]{16}\r?\n[A-Za-z0-9+/]{4}`)

// distinctIfLong leaves out the copy of a text that structured content so often has.
func distinctIfLong(texts []string) []string {
	const long = 16
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool {
		isRepeat := seen[text]
		seen[text] = len(text) >= long
		return isRepeat
	})
}

func (w *Watch) secretFinder(size int) func(decode.View) string {
	if w.Secrets == nil {
		return func(decode.View) string { return "" }
	}
	if w.size += size; w.pieces == nil {
		w.pieces = w.Secrets.finder.NewTally()
	}
	alone := search{w.Secrets, w.Secrets.finder.NewTally(), size}
	return func(view decode.View) string {
		found := alone.in(view)
		if found == "" && w.pieces.Add(view, w.size) {
			return "a piece of a granted secret"
		}
		return found
	}
}

// plainOrder judges each string by itself, with the others as its setting.
func plainOrder(texts []string, whole string) string {
	for _, text := range texts {
		if _, order, ok := injection.InView(decode.View{Text: outputs.Text{Value: text, Document: whole}, Data: text}); ok {
			return order.Effect
		}
	}
	return ""
}

// furtherOrder finds one that only joining or decoding brings out.
func furtherOrder(view decode.View, texts []string) string {
	// Most views are noise, which has no spaces. An order with none is in a shallow view.
	isNoise := len(view.Layers) > 1 && !strings.Contains(view.Data, " ")
	if isNoise || len(view.Layers) == 0 && len(texts) == 1 && view.Data == texts[0] {
		return ""
	}
	spelling, order, ok := injection.InView(view)
	words := strings.Trim(spelling[order.Start:order.End], ` ".,:`)
	if !ok || slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, words) }) && !slices.Contains(view.Layers, decode.Invisible) {
		return ""
	}
	return order.Effect + under(view)
}

func under(view decode.View) string {
	if len(view.Layers) == 0 {
		return ""
	}
	return ", under " + decode.Explain(view.Layers)
}

// Mask is [Secrets.Mask] for one of many texts, among which a secret may be split.
func (w *Watch) Mask(text string) string {
	if w.Inspect(Content{Texts: []string{text}}).Secret != "" {
		return "[withheld: it holds a secret]"
	}
	return text
}
