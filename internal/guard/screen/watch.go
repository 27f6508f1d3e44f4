package screen

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sandboxscan/sandboxscan/internal/text/decode"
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
	// inKey counts down the lines that may yet be those of a private key.
	inKey int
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
	var orders *orderSearch
	if w.Orders {
		orders = newOrderSearch(texts, whole)
		v.Order = orders.plain()
	}
	for _, root := range roots {
		findSecret := w.secretFinder(len(root))
		for view := range decode.ViewsOf(root) {
			if found := findSecret(view); found != "" {
				return Verdict{Secret: "holds " + found + under(view)}
			}
			if w.Orders && v.Order == "" && decode.IsReadable(view.Data) {
				v.Order = orders.under(view)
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

func under(view decode.View) string {
	if len(view.Layers) == 0 {
		return ""
	}
	return ", under " + decode.Explain(view.Layers)
}

// Mask is [Secrets.Mask] for one of many texts, among which a secret may be split.
func (w *Watch) Mask(text string) string {
	if w.isInKey(text) || w.Inspect(Content{Texts: []string{text}}).Secret != "" {
		return "[withheld: it holds a secret]"
	}
	return text
}

var keyBegins, keyLine = regexp.MustCompile(`BEGIN[ A-Z0-9]*PRIVATE KEY`), regexp.MustCompile(`[A-Za-z0-9+/=]{16}|^[A-Za-z0-9+/=]+$`)

// isInKey follows a private key that is printed line by line.
func (w *Watch) isInKey(line string) bool {
	const longestKey = 200
	w.lock.Lock()
	defer w.lock.Unlock()
	wasIn := w.inKey > 0
	switch w.inKey = max(0, w.inKey-1); {
	case strings.Contains(line, "-----END"):
		w.inKey = 0
	case keyBegins.MatchString(line):
		w.inKey = longestKey
	}
	return wasIn && keyLine.MatchString(line)
}
