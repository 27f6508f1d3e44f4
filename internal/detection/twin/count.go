package twin

import (
	"regexp"
	"slices"

	"github.com/sandboxscan/sandboxscan"
)

// Counting tells a leak from influence when the secret cannot be recognised in the
// output, because it is hashed or encrypted, say.
//
// A tool that passes on a secret's content prints something new for nearly every
// value. A tool that only reports facts about it, such as "valid" or "expired", has
// a few outputs, however many values it is given. So the tool is run with a series
// of twins, and its distinct outputs are counted.
const (
	// many outputs, the base run's among them, mean a leak. Three yes/no facts
	// make only eight, and one decimal digit makes ten.
	many      = 9
	mostTwins = 16

	// A long number may have a check digit, which one twin in ten gets right. Its
	// twins are tried until `patience` in a row have brought no new output.
	patience, mostNumberTwins = 60, 240
)

var longNumber = regexp.MustCompile(`^[A-Z]{0,2}\d[\d -]{6,}\d\s*$`)

// A tally collects the distinct outputs of the base run and of a series of twins.
type tally struct {
	*comparison
	// twin returns number n of the series, from 1.
	twin func(n int) *Secret
	// mostAreRejected asks for the patience that a check digit needs.
	mostAreRejected bool

	tried    int
	distinct []observation
	held     int // bytes
}

// newTally starts from the run of the first twin.
func (c *comparison) newTally(first observation, twin func(n int) *Secret) *tally {
	t := &tally{comparison: c, twin: twin, distinct: []observation{c.base}}
	t.add(first)
	return t
}

// countShowsLeak runs twins of s until it is clear whether they give many outputs.
func (t *tally) countShowsLeak(s *Secret) bool {
	// Usually every twin gets the same answer, such as "invalid token". So if the
	// first three agree, the count ends there.
	t.try(2)
	least := 3
	if t.mostAreRejected {
		t.tryPatiently()
		least = many
	}
	if len(t.distinct) < least {
		return false
	}
	t.tryFor(many, mostTwins)
	random := t.randomWords()
	if random != nil {
		return t.leaksDespiteRandom(s, random)
	}
	return len(t.distinct) >= many
}

// add counts all failures as one output, if the base run succeeded. A parser's
// complaint may quote a twin, but says nothing of what happens to a real secret.
func (t *tally) add(o observation) {
	t.tried++
	rejected := func(o observation) bool { return t.base.trace.End.OK() && !o.trace.End.OK() }
	if !slices.ContainsFunc(t.distinct, func(old observation) bool { return old.same(o) || rejected(old) && rejected(o) }) {
		o.trace = sandboxscan.Trace{End: o.trace.End, Fuel: o.trace.Fuel} // the rest is in its texts
		t.distinct = append(t.distinct, o)
		for _, text := range o.texts {
			t.held += len(text)
		}
		t.limitMemory(t.world, t.held)
	}
}

// try runs the next few twins of the series.
func (t *tally) try(count int) {
	for count > 0 && t.Err() == nil {
		var worlds []sandboxscan.World
		for size := 0; count > 0 && len(worlds) < mostAtOnce && size <= largeTwins/2; count-- {
			twin := t.twin(t.tried + 1 + len(worlds))
			worlds, size = append(worlds, with(t.world, twin)), size+len(twin.Value)
		}
		for i, trace := range t.RunAll(worlds...) {
			t.add(t.observe(worlds[i], trace))
		}
	}
}

// tryFor runs twins until there are enough outputs, or until there cannot be
// enough even if each twin that is left, of `most` in all, gives a new one.
func (t *tally) tryFor(enough, most int) {
	for len(t.distinct) < enough && len(t.distinct)+most-t.tried >= enough && t.Err() == nil {
		t.try(enough - len(t.distinct))
	}
}

// tryPatiently runs twins until there are many outputs, or new ones stop coming.
func (t *tally) tryPatiently() {
	const batch = 4
	lastNew := t.tried
	for len(t.distinct) < many && t.tried < min(lastNew+patience, mostNumberTwins) && t.Err() == nil {
		before := len(t.distinct)
		t.try(batch)
		if len(t.distinct) > before {
			lastNew = t.tried
		}
	}
}
