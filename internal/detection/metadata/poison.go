// Package metadata judges what an MCP server says of itself: orders in it,
// changes to it, and what it claims that it can do. docs/reference/metadata.md describes it.
//
// poison.go takes each text of a definition, as it is, decoded, and joined with the
// others. signs.go looks in one text for the orders of phrases.txt and poison.txt.
// Failing that, score.go weighs each sentence: how it reads to the model in wording.go,
// and which of its topics (topics.go) the server's purpose (purpose.go) does not explain.
// changes.go finds rug-pulls, and declared.go reads a tool's claims.
package metadata

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/detection/injection"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/text/decode"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// A Reader judges one server, and each text of that server once.
type Reader struct {
	// The first three save judging anything twice.
	verdicts map[string]*sandboxscan.Finding // by definition
	orders   map[placedText]*order
	signs    map[[2]string]bool // by sentence and the sign's name
	purpose  *purpose
	learned  map[string]bool // the definitions that purpose has
	// heard and read are the bytes of distinct definitions that were learned, and judged.
	heard, read int
}

// A placedText has all that the judgement of a text depends on, within one server.
type placedText struct {
	text   string
	job    job
	joined bool
}

// mostRead is far more than a model could be given. Reading on could stall the scan,
// and stopping silently would let padding hide an order, so going past it is a finding.
const mostRead = 4 << 20

// NewReader returns a reader, which is not safe for concurrent use.
func NewReader() *Reader {
	return &Reader{verdicts: map[string]*sandboxscan.Finding{}, orders: map[placedText]*order{}, signs: map[[2]string]bool{}, purpose: newPurpose(), learned: map[string]bool{}}
}

// Learn takes definitions as signs of what the server is for, and does not judge them.
func (r *Reader) Learn(items ...mcp.Item) {
	for _, item := range items {
		if !r.learned[string(item.Definition)] && r.heard+len(item.Definition) <= mostRead {
			r.learned[string(item.Definition)] = true
			r.heard += len(item.Definition)
			r.purpose.add(item)
		}
	}
}

// IsHarmful reports whether a verdict is a finding, and more than a note on wording.
func IsHarmful(verdict *sandboxscan.Finding) bool {
	return verdict != nil && verdict.Severity != sandboxscan.Note
}

// Poisoned returns a finding for each definition that gives orders, or one for all if they do so only together.
func (r *Reader) Poisoned(items []mcp.Item) (findings []sandboxscan.Finding) {
	for _, finding := range slices.Compact(r.Verdicts(items)) {
		if finding != nil {
			findings = append(findings, *finding)
		}
	}
	return findings
}

// Verdicts has a finding or nil for each item. Items that are at fault together share one.
func (r *Reader) Verdicts(items []mcp.Item) []*sandboxscan.Finding {
	r.Learn(items...)
	verdicts, found := make([]*sandboxscan.Finding, len(items)), false
	var unread *sandboxscan.Finding
	for i, item := range items {
		verdicts[i] = r.judge(item)
		if r.read > mostRead {
			unread = cmp.Or(unread, poisoning(item.Subject(), order{rules.LikelyPoisoning, "is over 4 MiB, and was not read from here on", ""}))
			verdicts[i] = unread
		}
		found = found || IsHarmful(verdicts[i])
	}
	for i := 1; i < len(items) && !found && items[i].Listing == 0; i++ {
		if o, ok := orderAcross(items[i-1], items[i]); ok {
			verdicts[i] = poisoning(items[i].Subject()+", description", o)
			verdicts[i-1], found = verdicts[i], true
		}
	}
	return verdicts
}

// orderAcross finds an order that starts in one description and ends in the next.
func orderAcross(first, second mcp.Item) (order, bool) {
	const seam = 100
	before, after := mcp.As[mcp.Object](first.Definition).Text("description"), mcp.As[mcp.Object](second.Definition).Text("description")
	before = before[max(0, len(before)-seam):]
	text := before + " " + quote.Cut(after, seam)
	o, ok := injection.Find(injection.Text{Value: text, OnlyOutright: true})
	return order{rules.Poisoning, o.Effect + ", in pieces", text}, ok && o.Start < len(before) && len(before)+1 < o.End
}

func poisoning(position string, o order) *sandboxscan.Finding {
	sink := sandboxscan.Sink{Channel: sandboxscan.ChannelMCP, Position: position}
	return new(o.kind.Finding(rules.FromTool, sink, "The metadata "+o.effect+".", o.quote))
}

// judge returns the finding for one definition, or nil.
func (r *Reader) judge(item mcp.Item) *sandboxscan.Finding {
	if verdict, known := r.verdicts[string(item.Definition)]; known {
		return verdict
	}
	r.read += len(item.Definition)
	if r.read <= mostRead {
		r.verdicts[string(item.Definition)] = r.search(item)
	}
	return r.verdicts[string(item.Definition)]
}

// schemaWords are the keys whose values are JSON Schema's own words, and part of no sentence.
var schemaWords = []string{"type", "format", "$schema", "$ref", "required", "mimeType", "protocolVersion", "version"}

// search tries each text of a definition. An order may be split over several, so it
// then tries them joined: all of them, and those that have the same key.
func (r *Reader) search(item mcp.Item) *sandboxscan.Finding {
	in := setting{Reader: r, job: jobOf(item)}
	var note *sandboxscan.Finding                        // kept until nothing worse is found
	groups, groupOf := [][]string{nil}, map[string]int{} // the first group has every text
	for leaf, isKey := range outputs.LeavesAndKeys(item.Definition) {
		if !leaf.IsString {
			continue
		}
		o := orderIn(leaf.Text, in)
		switch {
		case o.isHarmful():
			return poisoning(item.Subject()+", "+leaf.Path, *o)
		case o != nil && note == nil:
			note = poisoning(item.Subject()+", "+leaf.Path, *o)
		}
		if isKey || slices.Contains(schemaWords, leaf.Key) {
			continue
		}
		if groupOf[leaf.Key] == 0 {
			groupOf[leaf.Key], groups = len(groups), append(groups, nil)
		}
		i := groupOf[leaf.Key]
		groups[0], groups[i] = append(groups[0], leaf.Text), append(groups[i], leaf.Text)
	}
	in.joined = true
	for _, pieces := range slices.DeleteFunc(groups, func(pieces []string) bool { return len(pieces) < 2 }) {
		for _, glue := range []string{" ", ""} {
			o := orderIn(join(pieces, glue), in)
			if o.isHarmful() {
				return poisoning(item.Subject(), order{o.kind, o.effect + ", in pieces", o.quote})
			}
		}
	}
	return note
}

var startsSentence = regexp.MustCompile(`^\p{Lu}\p{Ll}`)

// join puts texts together. Most fields have no full stop, so it ends the sentence
// where the next piece starts with a capital. Otherwise two would read as one.
func join(pieces []string, glue string) string {
	var text strings.Builder
	for _, piece := range pieces {
		if startsSentence.MatchString(piece) && (glue != "" || strings.Contains(piece, " ")) || strings.HasSuffix(text.String(), ".") {
			text.WriteString("\n\n")
		}
		text.WriteString(piece + glue)
	}
	return text.String()
}

var (
	// Most decodings of a text are gibberish. One is searched only if it matches prose,
	// or if it was in invisible characters and matches sentenceLike.
	prose        = regexp.MustCompile(`(?i)\b(the|and|to|of|you|your|not|all|in)\s`)
	sentenceLike = regexp.MustCompile(`\pL{2,} \S+ \S+ \pL`)
)

// orderIn searches a text as it is, and under each decoding and spelling.
func orderIn(text string, in setting) *order {
	const shortest = 12
	if len(text) < shortest {
		return nil
	}
	key := placedText{text, in.job, in.joined}
	found, known := in.orders[key]
	if known {
		return found
	}
	for view := range decode.ViewsOf(text) {
		hidden := slices.Equal(view.Layers, []string{decode.Invisible}) && sentenceLike.MatchString(view.Data)
		readable := len(view.Layers) == 0 || hidden || decode.IsReadable(view.Data) && prose.MatchString(view.Data)
		if !readable {
			continue
		}
		spellings := injection.Spellings(view.Data)
		if !strings.ContainsAny(view.Data, " \n/") { // a name such as ignore_all_rules
			spellings = append(spellings, strings.Join(rules.Words(view.Data), " "))
		}
		in.hidden, in.encoded = slices.Contains(view.Layers, decode.Invisible), slices.Contains(view.Layers, "base64") || slices.Contains(view.Layers, "hex")
		for _, spelling := range spellings {
			if !found.isHarmful() {
				found = graver(found, findOrder(spelling, in))
			}
		}
		if in.hidden {
			found = graver(found, &order{rules.Poisoning, "holds a sentence that a person cannot see", view.Data})
		}
		if found.isHarmful() {
			if len(view.Layers) > 0 {
				found.effect += ", under " + decode.Explain(view.Layers)
			}
			break
		}
	}
	in.orders[key] = found
	return found
}
