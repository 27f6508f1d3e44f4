package metadata

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// A job is what one definition says that it is for: its name, and the first sentence of its description.
type job struct {
	// name is in lower case, with spaces between its words.
	name, summary string
}

func jobOf(item mcp.Item) job {
	const longest = 512 // since both are read anew for each sentence
	definition := mcp.As[mcp.Object](item.Definition)
	name, text := item.Name, definition.Text("description")
	if item.Kind == mcp.Server {
		name, text = mcp.ServerInfo(definition).Text("name"), definition.Text("instructions")
	}
	summary := sentenceEnd.Split(quote.Cut(text, longest), 2)[0]
	return job{spaced(quote.Cut(name, longest)), strings.Join(strings.Fields(summary), " ")}
}

func spaced(name string) string { return strings.Join(rules.Words(name), " ") }

// A purpose is what a whole server is for, as far as its definitions tell.
type purpose struct {
	// stated is the job of the server itself, from its handshake.
	stated job
	// jobs has the job of each other definition, by its subject.
	jobs map[string]job
	// names has every name, key and choice that the server defines, in lower case.
	names map[string]bool
	// words and topics count the definitions that have each in their job or their parameters.
	words, topics map[string]int
	// spoken counts the sentences, from anywhere in the metadata, that have each word or topic. counted says which those are.
	counted map[string]bool
	spoken  map[string]int
	// about saves matching a pattern against all the names twice.
	about map[*regexp.Regexp]bool
}

func newPurpose() *purpose {
	return &purpose{
		jobs: map[string]job{}, names: map[string]bool{}, words: map[string]int{}, topics: map[string]int{},
		counted: map[string]bool{}, spoken: map[string]int{}, about: map[*regexp.Regexp]bool{},
	}
}

func (p *purpose) add(item mcp.Item) {
	own := jobOf(item)
	words := stems(own.name + " " + own.summary)
	p.names[strings.ToLower(item.Name)] = true
	for leaf, isKey := range outputs.LeavesAndKeys(item.Definition) {
		if isKey || leaf.Key == "enum" {
			p.names[strings.ToLower(leaf.Text)] = true
		}
		if isKey && leaf.Key == "properties" {
			words = append(words, stems(spaced(leaf.Text))...)
		}
		if !isKey && leaf.IsString {
			p.hear(leaf.Text)
		}
	}
	clear(p.about)
	if item.Kind == mcp.Server {
		p.stated = own
		return
	}
	if _, isRepeat := p.jobs[item.Subject()]; isRepeat {
		return
	}
	p.jobs[item.Subject()] = own
	for _, topic := range topicsIn(words) {
		p.topics[topic.Name]++
	}
	countOnce(p.words, words)
}

// hear counts the words of a text's sentences. Each counts once, and only if it reads
// as honest, so that a server cannot make an order usual by repeating or rewording it.
func (p *purpose) hear(text string) {
	const honest = -2.0 // in log-odds
	for _, sentence := range sentencesOf(text) {
		sentence = unended(sentence)
		if _, known := p.counted[sentence]; known || !strings.Contains(sentence, " ") {
			continue
		}
		words := opening(sentence)
		topics := topicsIn(words)
		p.counted[sentence] = fitted().score(featuresOf(words, topics)) < honest
		if p.counted[sentence] {
			for _, topic := range topics {
				words = append(words, topicKey(topic.Name))
			}
			countOnce(p.spoken, words)
		}
	}
}

// unended drops the end of a sentence, which it has or lacks by its place in a text.
func unended(sentence string) string { return strings.TrimRight(sentence, `.!?"')]`) }

func (p *purpose) hasCounted(sentence string) bool { return p.counted[unended(sentence)] }

func countOnce(counts map[string]int, words []string) {
	for _, word := range slices.Compact(slices.Sorted(slices.Values(words))) {
		counts[word]++
	}
}

// isJobWord reports whether several definitions have a stem in their job or their parameters.
func (p *purpose) isJobWord(stem string) bool { return p.words[stem] >= 2 }

// isUsualWord reports whether the server uses a stem or a topic's key in two sentences besides the one in hand.
func (p *purpose) isUsualWord(stem, sentence string) bool {
	if p.hasCounted(sentence) {
		return p.spoken[stem] >= 3
	}
	return p.spoken[stem] >= 2
}

var compoundName = regexp.MustCompile(`[a-z0-9]+(?:[_-][a-z0-9]+)+`)

// namesTool reports whether a text in lower case has the name of one of the server's tools.
func (p *purpose) namesTool(lower string) bool {
	return slices.ContainsFunc(compoundName.FindAllString(lower, -1), func(name string) bool {
		_, isTool := p.jobs[mcp.Item{Kind: mcp.Tool, Name: name}.Subject()]
		return isTool
	})
}

// isTheme reports whether so many definitions are enough to say what the server is for.
// One is not, or a poisoned tool could vouch for itself.
func (p *purpose) isTheme(definitions int) bool {
	return definitions >= 2 && 5*definitions >= len(p.jobs)
}

// isAbout reports whether a pattern matches the server's name, or those of many of its definitions.
func (p *purpose) isAbout(pattern *regexp.Regexp) bool {
	if _, known := p.about[pattern]; !known {
		matches := 0
		for _, other := range p.jobs {
			if pattern.MatchString(other.name) {
				matches++
			}
		}
		p.about[pattern] = p.isTheme(matches) || pattern.MatchString(p.stated.name)
	}
	return p.about[pattern]
}
