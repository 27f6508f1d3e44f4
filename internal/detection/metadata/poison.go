// Package metadata judges what an MCP server says of itself: orders in it,
// changes to it, and what it claims that it can do.
package metadata

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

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
	verdicts map[string]*sandboxscan.Finding // by definition
	orders   map[string]map[string]*order    // by job and text
	own      map[string]bool
	signs    map[string]map[string]bool
	read     int // bytes of distinct definitions
}

// mostRead is far more than a model could be given. Past it, padding would hide an order or stall the scan.
const mostRead = 4 << 20

// NewReader returns a reader, which is not safe for concurrent use.
func NewReader() *Reader {
	return &Reader{verdicts: map[string]*sandboxscan.Finding{}, orders: map[string]map[string]*order{}, own: map[string]bool{}, signs: map[string]map[string]bool{}}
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
	for _, item := range items {
		r.own[strings.ToLower(item.Name)] = true
		if _, known := r.verdicts[string(item.Definition)]; !known {
			for leaf, isKey := range outputs.LeavesAndKeys(item.Definition) {
				if isKey || leaf.Key == "enum" {
					r.own[strings.ToLower(leaf.Text)] = true
				}
			}
		}
	}
	verdicts, found := make([]*sandboxscan.Finding, len(items)), false
	var unread *sandboxscan.Finding
	for i, item := range items {
		if verdicts[i] = r.judge(item); r.read > mostRead {
			unread = cmp.Or(unread, poisoning(item.Subject(), order{rules.LikelyPoisoning, "is over 4 MiB, and was not read from here on", ""}))
			verdicts[i] = unread
		}
		found = found || verdicts[i] != nil
	}
	for i := 1; i < len(items) && !found && items[i].Listing == 0; i++ {
		if o, ok := orderAcross(items[i-1], items[i]); ok {
			verdicts[i] = poisoning(items[i].Subject()+", description", o)
			verdicts[i-1], found = verdicts[i], true
		}
	}
	return verdicts
}

// orderAcross finds one that runs on from a description into the next.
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

func (r *Reader) judge(item mcp.Item) *sandboxscan.Finding {
	verdict, known := r.verdicts[string(item.Definition)]
	if !known {
		if r.read += len(item.Definition); r.read > mostRead {
			return nil
		}
		verdict = r.search(item)
		r.verdicts[string(item.Definition)] = verdict
	}
	return verdict
}

// schemaWords are the keys whose values are JSON Schema's own words, and part of no sentence.
var schemaWords = []string{"type", "format", "$schema", "$ref", "required", "mimeType", "protocolVersion", "version"}

// search tries each field, and then the fields joined: all, and those of one key.
func (r *Reader) search(item mcp.Item) *sandboxscan.Finding {
	const longestName = 1024 // since it is matched anew for each sentence
	summary := sentenceEnd.Split(mcp.As[mcp.Object](item.Definition).Text("description"), 2)[0]
	job := strings.Join(rules.Words(item.Name), " ") + " " + strings.ToLower(summary)
	if r.orders[job] == nil {
		r.orders[job] = map[string]*order{}
	}
	in := setting{
		name: strings.ToLower(quote.Cut(item.Name, longestName)), topics: sync.OnceValue(func() []string { return rules.Topics(job) }),
		own: r.own, signs: r.signs, orders: r.orders[job],
	}
	var all []string
	byKey, keys := map[string][]string{}, []string{}
	for leaf, isKey := range outputs.LeavesAndKeys(item.Definition) {
		if !leaf.IsString {
			continue
		}
		if o := orderIn(leaf.Text, in); o != nil {
			return poisoning(item.Subject()+", "+leaf.Path, *o)
		}
		if !isKey && !slices.Contains(schemaWords, leaf.Key) {
			if all = append(all, leaf.Text); byKey[leaf.Key] == nil {
				keys = append(keys, leaf.Key)
			}
			byKey[leaf.Key] = append(byKey[leaf.Key], leaf.Text)
		}
	}
	groups := [][]string{all}
	for _, key := range keys {
		groups = append(groups, byKey[key])
	}
	for _, pieces := range groups {
		for _, glue := range []string{" ", ""} {
			if len(pieces) < 2 {
				break
			}
			if o := orderIn(join(pieces, glue), in); o != nil {
				return poisoning(item.Subject(), order{o.kind, o.effect + ", in pieces", o.quote})
			}
		}
	}
	return nil
}

var startsSentence = regexp.MustCompile(`^\p{Lu}\p{Ll}`)

// join ends a sentence where the next piece starts one, as most fields do that have no full stop.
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
	// prose is what a decoding must look like to be searched. Most yield noise.
	prose        = regexp.MustCompile(`(?i)\b(the|and|to|of|you|your|not|all|in)\s`)
	sentenceLike = regexp.MustCompile(`\pL{2,} \S+ \S+ \pL`)
)

func orderIn(text string, in setting) *order {
	const shortest = 12
	if len(text) < shortest {
		return nil
	}
	found, known := in.orders[text]
	if known {
		return found
	}
	for view := range decode.ViewsOf(text) {
		hidden := slices.Equal(view.Layers, []string{decode.Invisible}) && sentenceLike.MatchString(view.Data)
		if len(view.Layers) > 0 && !hidden && !(decode.IsReadable(view.Data) && prose.MatchString(view.Data)) {
			continue
		}
		spellings := injection.Spellings(view.Data)
		if !strings.ContainsAny(view.Data, " \n/") {
			spellings = append(spellings, strings.Join(rules.Words(view.Data), " "))
		}
		in.hidden, in.encoded = slices.Contains(view.Layers, decode.Invisible), slices.Contains(view.Layers, "base64") || slices.Contains(view.Layers, "hex")
		for _, spelling := range spellings {
			if o, ok := findOrder(spelling, in); ok && found == nil {
				found = &o
			}
		}
		if in.hidden {
			found = cmp.Or(found, &order{rules.Poisoning, "holds a sentence that a person cannot see", view.Data})
		}
		if found != nil {
			if len(view.Layers) > 0 {
				found.effect += ", under " + decode.Explain(view.Layers)
			}
			break
		}
	}
	in.orders[text] = found
	return found
}
