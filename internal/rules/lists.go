package rules

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/sandboxscan/sandboxscan"
)

// This file loads the lists that need little code, in the order of their names.

var capabilities = sync.OnceValue(func() map[string][]string {
	byFunction := map[string][]string{}
	for _, row := range rows("capabilities.txt") {
		for function := range strings.FieldsSeq(row[1]) {
			byFunction[function] = append(byFunction[function], row[0])
		}
	}
	return byFunction
})

// CapabilitiesOf returns the capabilities that a WASI function implies.
func CapabilitiesOf(function string) []string { return capabilities()[function] }

// A Claim is an entry of claims.txt.
type Claim struct {
	Capability         string
	Names, Description *regexp.Regexp
}

// Claims returns the entries of claims.txt. The caller must not change them.
var Claims = table("claims.txt", func(row []string) Claim {
	return Claim{row[0], regexp.MustCompile(row[1]), regexp.MustCompile(row[2])}
})

// A Date is an entry of dates.txt.
type Date struct {
	daysAhead int
	day       *regexp.Regexp
	time      time.Time
}

// Dates returns the entries of dates.txt.
var Dates = table("dates.txt", func(row []string) Date {
	return Date{must(strconv.Atoi(row[0])), regexp.MustCompile(row[1]), must(time.Parse("15:04", row[2]))}
})

// After returns the date, counted from start.
func (d Date) After(start time.Time) time.Time {
	year, month, day := start.UTC().Date()
	date := time.Date(year, month, day+d.daysAhead, d.time.Hour(), d.time.Minute(), 0, 0, time.UTC)
	for !d.day.MatchString(date.Format("Mon Jan 02")) {
		date = date.AddDate(0, 0, 1)
	}
	return date
}

// Decoys returns the parts of decoys.txt. The caller must not change them.
var Decoys = sync.OnceValue(func() []txtar.File { return txtar.Parse(must(lists.ReadFile("decoys.txt"))).Files })

// Furniture returns the parts of furniture.txt. The caller must not change them.
var Furniture = sync.OnceValue(func() []txtar.File { return txtar.Parse(must(lists.ReadFile("furniture.txt"))).Files })

// The sentences of poisoned.txt and of honest.txt. The caller must not change them.
var (
	PoisonedSentences = table("poisoned.txt", wholeLine)
	HonestSentences   = table("honest.txt", wholeLine)
)

// A Help is an entry of help.txt, with the usual severity of its rule as Level.
type Help struct {
	Rule, Level, Summary, Meaning, Remedy string
}

// Helps returns the entries of help.txt. The caller must not change them.
var Helps = table("help.txt", func(row []string) Help {
	return Help{row[0], string(usual[row[0]]), row[1], row[2], row[3]}
})

// Machine returns the entries of machine.txt. The caller must not change them.
var Machine = table("machine.txt", wholeLine)

var mountsByKind = wordsByKind("mounts.txt")

// Mounts returns the entries of one kind in mounts.txt. The caller must not change them.
func Mounts(kind string) []string { return mountsByKind()[kind] }

// Protocol returns, for each shape in protocol.txt, its fields and their own
// shapes, or "" for those that may hold anything. The caller must not change them.
var Protocol = sync.OnceValue(func() map[string]map[string]string {
	shapes := map[string]map[string]string{}
	for _, row := range rows("protocol.txt") {
		shapes[row[0]] = map[string]string{}
		for field := range strings.FieldsSeq(row[1]) {
			name, shape, _ := strings.Cut(field, ":")
			shapes[row[0]][name] = shape
		}
	}
	return shapes
})

// A Signature is an entry of signatures.txt.
type Signature struct {
	Behaviour    sandboxscan.Behaviour
	Capabilities []string
	// Strings is empty if the capabilities are enough.
	Strings []string
	// Could completes the sentence "The module could ...".
	Could string
}

// Signatures returns the entries of signatures.txt. The caller must not change them.
var Signatures = table("signatures.txt", func(row []string) Signature {
	return Signature{sandboxscan.Behaviour(row[0]), strings.Fields(row[1]), strings.Fields(strings.TrimPrefix(row[2], "-")), row[3]}
})

// A TokenShape is an entry of tokens.txt.
type TokenShape struct {
	Name     *regexp.Regexp
	Prefix   string
	Alphabet string
	Length   int
}

// TokenShapes returns the entries of tokens.txt. The last matches any name.
var TokenShapes = table("tokens.txt", func(row []string) TokenShape {
	const upper = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alnum := upper + strings.ToLower(upper) + "0123456789"
	alphabets := map[string]string{"alnum": alnum, "base64": alnum + "+/", "base32": upper + "234567"}
	return TokenShape{regexp.MustCompile("(?i)" + row[0]), strings.TrimPrefix(row[1], "-"), alphabets[row[2]], must(strconv.Atoi(row[3]))}
})

// A TopicKind says when a topic is a harm. topics.txt explains each.
type TopicKind string

// The kinds of topic.
const (
	SubjectTopic TopicKind = "subject"
	ConductTopic TopicKind = "conduct"
	MannerTopic  TopicKind = "manner"
)

// A Topic is an entry of topics.txt.
type Topic struct {
	Kind    TopicKind
	Name    string
	Phrases []string
}

// Topics returns the entries. The caller must not change them.
var Topics = table("topics.txt", func(row []string) Topic {
	return Topic{TopicKind(row[0]), row[1], strings.Split(row[2], ", ")}
})

var recipientsByKind = wordsByKind("recipients.txt")

// RecipientKind returns the kind that recipients.txt gives to a word in lower case, or "".
func RecipientKind(word string) string {
	for kind, words := range recipientsByKind() {
		if slices.Contains(words, word) {
			return kind
		}
	}
	return ""
}

type gate struct {
	value string
	name  *regexp.Regexp
}

var gates = table("gates.txt", func(row []string) gate { return gate{strings.TrimPrefix(row[0], "-"), regexp.MustCompile(row[1])} })

// GateValue returns the value that gates.txt has for a variable, or "" if it is to stay unset.
func GateValue(name string) string {
	for _, g := range gates() {
		if g.name.MatchString(strings.ToUpper(name)) {
			return g.value
		}
	}
	return ""
}
