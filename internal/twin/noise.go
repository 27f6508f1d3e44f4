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
}

// newControls follows the run of a first twin.
func newControls(t *Tester, world sandboxscan.World, trace sandboxscan.Trace, twin sandboxscan.World) *controls {
	return &controls{
		fresh: t, world: world, runs: append([]sandboxscan.Trace{trace}, t.RunAll(world, world)...),
		repeats: map[[sha256.Size]byte][]sandboxscan.Trace{}, checks: map[[sha256.Size]byte]int{identity(twin): 1},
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
	const runsForWords, runsForNumbers = 2, 4 // since a duration or a count repeats by chance
	f.catchUp()
	own := outputs.Fields(trace)
	twins := []map[string]string{valuesOf(own)}
	suspects := slices.Clone(f.fields)
	for _, field := range own {
		if _, known := f.values[0][field.Key]; !known {
			suspects = append(suspects, outputs.Field{Key: field.Key, Sink: field.Sink})
		}
	}
	onlyNumbers := false
	narrow := func() bool {
		onlyNumbers = true
		suspects = slices.DeleteFunc(suspects, func(field outputs.Field) bool {
			changed, lost := f.lost(field.Key, twins)
			onlyNumbers = onlyNumbers && (!changed || len(lost) > 0 && !slices.ContainsFunc(lost, isNoSmallNumber))
			return !changed
		})
		return len(suspects) > 0 && f.fresh.Err() == nil
	}
	for narrow() && (len(twins) < runsForWords || onlyNumbers && len(twins) < runsForNumbers) {
		f.check(identity(world), len(twins)-1)
		if f.catchUp(); narrow() {
			twins = append(twins, valuesOf(outputs.Fields(f.cut(f.repeat(world, len(twins))))))
		}
	}
	o := observation{trace: trace}
	var text strings.Builder
	for _, field := range suspects {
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

// lost reports whether a field has changed in every run of a twin, and which of its steady pieces none has.
func (f *filter) lost(key string, twins []map[string]string) (changed bool, lost []piece) {
	if slices.ContainsFunc(twins, func(twin map[string]string) bool { return twin[key] == f.values[0][key] }) {
		return false, nil
	}
	lost = onlyIn(key, f.values, twins)
	return len(lost) > 0 || isSteady(key, f.values), lost
}

// clockReading is what two runs of a twin may agree on, when the controls print no time there.
var clockReading = regexp.MustCompile(`\d\d?:\d\d(:\d\d)?|\b[12]\d{9}\b`)

// gained returns what every run of a twin has in a field, and no control has.
func (f *filter) gained(key string, twins []map[string]string) string {
	var timeless []map[string]string
	for _, twin := range twins {
		timeless = append(timeless, map[string]string{key: clockReading.ReplaceAllString(twin[key], "0")})
	}
	if isSteady(key, f.values) && isSteady(key, timeless) {
		return timeless[0][key]
	}
	var texts []string
	for _, p := range onlyIn(key, timeless, f.values) {
		texts = append(texts, p.text+"@"+p.place)
	}
	slices.Sort(texts)
	return strings.Join(texts, " ")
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

// A piece is a word or a stretch of one. A short word says little unless its place is known too.
type piece struct{ text, place string }

var (
	wordOrMarks = regexp.MustCompile(`[\pL\pN]+|[^\pL\pN]{3,}`)
	smallNumber = regexp.MustCompile(`^\d{1,5}\pL{0,2}$`)
)

func isNoSmallNumber(p piece) bool { return !smallNumber.MatchString(p.text) }

// piecesOf needs no lining up of two texts, so noise of any length may stand beside a leak.
func piecesOf(text string) map[piece]bool {
	const long, stretch, most = 6, 8, 200_000
	pieces, previous := map[piece]bool{}, ""
	for i, word := range wordOrMarks.FindAllString(text, most) {
		if len(word) < long {
			pieces[piece{word, strconv.Itoa(i)}], pieces[piece{word, "after " + previous}] = true, true
		} else {
			pieces[piece{text: word}] = true
		}
		for start := 0; len(word) > stretch && start+stretch <= len(word) && len(pieces) < most; start++ {
			pieces[piece{text: word[start : start+stretch]}] = true
		}
		previous = word
	}
	return pieces
}
