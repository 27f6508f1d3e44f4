package twin

import (
	"crypto/sha256"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/outputs"
)

// controls are runs of a noisy tool in the given world. What they all have in
// common is steady, and the rest is noise.
type controls struct {
	// fresh runs a world anew, however often it has been.
	fresh *Tester
	world sandboxscan.World
	runs  []sandboxscan.Trace
	// repeats are further runs of twins. Each follows a control, which follows
	// the twin's earlier run, so that a clock cannot pass for the secret.
	repeats map[[sha256.Size]byte][]sandboxscan.Trace
	checks  map[[sha256.Size]byte]int
	// changed are the keys of the fields that some twin has been seen to change.
	changed map[string]bool
}

// newControls follows the run of a first twin.
func newControls(t *Tester, world sandboxscan.World, trace sandboxscan.Trace, twin sandboxscan.World) *controls {
	return &controls{
		fresh: t, world: world, runs: append([]sandboxscan.Trace{trace}, t.RunAll(world, world)...),
		repeats: map[[sha256.Size]byte][]sandboxscan.Trace{}, checks: map[[sha256.Size]byte]int{identity(twin): 1}, changed: map[string]bool{},
	}
}

// check makes sure that there is a control after a twin's run number n, from 0.
func (c *controls) check(twin [sha256.Size]byte, n int) {
	if c.checks[twin] == n {
		c.runs = append(c.runs, c.fresh.RunAll(c.world)...)
		c.checks[twin]++
	}
}

// repeat returns a twin's run number n, from 1.
func (c *controls) repeat(twin sandboxscan.World, n int) sandboxscan.Trace {
	key := identity(twin)
	if len(c.repeats[key]) < n {
		c.repeats[key] = append(c.repeats[key], c.fresh.RunAll(twin)...)
	}
	return c.repeats[key][n-1]
}

// A filter takes the noise out of one part of a tool's output.
type filter struct {
	*controls
	cut part
	// fields are those of the first control, and values those of each, by key.
	fields []outputs.Field
	values []map[string]string
}

func valuesOf(fields []outputs.Field) map[string]string {
	values := map[string]string{}
	for _, field := range fields {
		values[field.Key] += field.Value
	}
	return values
}

// catchUp takes in the controls that other parts have asked for.
func (f *filter) catchUp() {
	for _, run := range f.runs[len(f.values):] {
		fields := outputs.Fields(f.cut(run))
		if f.values = append(f.values, valuesOf(fields)); f.fields == nil {
			f.fields = fields
		}
	}
}

// observe returns what a twin's run has in place of something steady. It is
// empty for the given world, and for any twin that differs only by noise.
func (f *filter) observe(world sandboxscan.World, trace sandboxscan.Trace) observation {
	// Noise with few values repeats by chance, so a field's first change must hold up for longer.
	const runs, runsAtFirst = 2, 4
	f.catchUp()
	own := outputs.Fields(trace)
	twins := []map[string]string{valuesOf(own)}
	suspects := slices.Clone(f.fields)
	for _, field := range own {
		if _, known := f.values[0][field.Key]; !known {
			suspects = append(suspects, outputs.Field{Key: field.Key, Sink: field.Sink})
		}
	}
	narrow := func() bool {
		suspects = slices.DeleteFunc(suspects, func(field outputs.Field) bool { return !f.hasChanged(field.Key, twins) })
		return len(suspects) > 0 && f.fresh.Err() == nil
	}
	isFirst := func(field outputs.Field) bool { return !f.changed[field.Key] }
	for narrow() && (len(twins) < runs || len(twins) < runsAtFirst && slices.ContainsFunc(suspects, isFirst)) {
		f.check(identity(world), len(twins)-1)
		if f.catchUp(); narrow() {
			twins = append(twins, valuesOf(outputs.Fields(f.cut(f.repeat(world, len(twins))))))
		}
	}
	o := observation{trace: trace}
	var text strings.Builder
	for _, field := range suspects {
		f.changed[field.Key] = true
		text.WriteString(field.Key + "=" + f.gained(field.Key, twins) + "\n")
	}
	if o.texts[0] = text.String(); len(suspects) > 0 {
		o.change = new(suspects[0].Against(twins[0][suspects[0].Key]))
	}
	return o
}

// isSteady reports whether all runs have the same in a field.
func isSteady(key string, runs []map[string]string) bool {
	return !slices.ContainsFunc(runs, func(run map[string]string) bool { return run[key] != runs[0][key] })
}

// hasChanged reports whether every run of a twin lacks something that is steady in a field.
func (f *filter) hasChanged(key string, twins []map[string]string) bool {
	if slices.ContainsFunc(twins, func(twin map[string]string) bool { return twin[key] == f.values[0][key] }) {
		return false
	}
	return isSteady(key, f.values) || len(onlyIn(key, f.values, twins)) > 0
}

// clockReading is what two runs of a twin may agree on, when the controls print no time there.
var clockReading = regexp.MustCompile(`\d\d?:\d\d(:\d\d)?|\b[12]\d{9}\b`)

// gained returns what every run of a twin has in a field, and no control has.
func (f *filter) gained(key string, twins []map[string]string) string {
	var timeless []map[string]string
	for _, twin := range twins {
		timeless = append(timeless, map[string]string{key: clockReading.ReplaceAllString(twin[key], " ")})
	}
	if isSteady(key, f.values) && isSteady(key, timeless) {
		return timeless[0][key]
	}
	var texts []string
	for _, p := range onlyIn(key, timeless, f.values) {
		// By chance, a shuffled word turns up in a new place, and a small number in two runs.
		isShort := len(p.text) < longWord
		isKnown := isShort && slices.ContainsFunc(f.values, func(control map[string]string) bool { return strings.Contains(control[key], p.text) })
		if !isKnown && !(isShort && p.place == "" && smallNumber.MatchString(p.text)) {
			texts = append(texts, p.text)
		}
	}
	slices.Sort(texts)
	return strings.Join(slices.Compact(texts), " ")
}

// onlyIn returns the pieces of a field that all of some runs have, and none of the others.
func onlyIn(key string, some, others []map[string]string) []piece {
	common := piecesOf(some[0][key])
	for i, run := range slices.Concat(some, others)[1:] {
		if len(common) == 0 {
			break
		}
		pieces, wanted := piecesOf(run[key]), i+1 < len(some)
		maps.DeleteFunc(common, func(p piece, _ bool) bool { return pieces[p] != wanted })
	}
	return slices.Collect(maps.Keys(common))
}

// A piece is a word or a stretch of one. A short word counts with its place too, since it may stand elsewhere as well.
type piece struct{ text, place string }

var (
	wordOrMarks = regexp.MustCompile(`[\pL\pN]+|[^\pL\pN]{3,}`)
	smallNumber = regexp.MustCompile(`^\d+(?:[nµm]?s)?$`)
)

const longWord = 6

// piecesOf needs no lining up of two texts, so noise of any length may stand beside a leak.
func piecesOf(text string) map[piece]bool {
	const stretch, most = 8, 200_000
	pieces, previous := map[piece]bool{}, ""
	for i, word := range wordOrMarks.FindAllString(text, most) {
		if pieces[piece{text: word}] = true; len(word) < longWord {
			pieces[piece{word, strconv.Itoa(i)}], pieces[piece{word, "after " + previous}] = true, true
		}
		for start := 0; len(word) > stretch && start+stretch <= len(word) && len(pieces) < most; start++ {
			pieces[piece{text: word[start : start+stretch]}] = true
		}
		previous = word
	}
	return pieces
}
