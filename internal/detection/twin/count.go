package twin

import (
	"hash/maphash"
	"regexp"
	"slices"

	"github.com/sandboxscan/sandboxscan"
)

const (
	// many outputs, the given one among them, mean a leak. Three yes/no facts
	// can make eight, and one decimal digit makes ten.
	many      = 9
	mostTwins = 16

	// A number may have a check digit, which one twin in ten gets right. It is
	// tried until so many in a row have brought nothing new.
	patience, mostNumberTwins = 60, 240

	// Where only random-looking output differs, nearly every twin must have its own.
	manyAmidNoise      = 20
	mostTwinsAmidNoise = 24
)

// A tally collects the distinct outputs of a series of twins.
type tally struct {
	*comparison
	secret   *Secret
	value    func(n int) string
	tried    int
	distinct []observation
	held     int // bytes
}

// add counts all failures as one, when the tool works on the secret as given.
// A parser's complaint about a twin says nothing of what the tool does.
func (t *tally) add(o observation) {
	t.tried++
	rejected := func(o observation) bool { return t.base.trace.End.OK() && !o.trace.End.OK() }
	if !slices.ContainsFunc(t.distinct, func(old observation) bool { return old.same(o) || rejected(old) && rejected(o) }) {
		o.trace = sandboxscan.Trace{End: o.trace.End, Fuel: o.trace.Fuel} // the rest is in its texts
		t.distinct = append(t.distinct, o)
		t.held += len(o.texts[0]) + len(o.texts[1]) + len(o.texts[2])
		t.hold(t.held)
	}
}

func (t *tally) try(count int) {
	for ; count > 0 && t.Err() == nil; count -= mostAtOnce {
		worlds := make([]sandboxscan.World, min(count, mostAtOnce))
		for i := range worlds {
			worlds[i] = with(t.world, []*Secret{t.secret}, func(*Secret) string { return t.value(t.tried + 1 + i) })
		}
		for i, trace := range t.RunAll(worlds...) {
			t.add(t.observe(worlds[i], trace))
		}
	}
}

// reaches tries twins until there are enough outputs, or there cannot be.
func (t *tally) reaches(enough, most int) bool {
	for missing := enough - len(t.distinct); missing > 0; missing = enough - len(t.distinct) {
		if missing > most-t.tried || t.Err() != nil {
			return false
		}
		t.try(missing)
	}
	return true
}

// reachesPatiently is reaches for twins of which most are rejected.
func (t *tally) reachesPatiently(enough int) bool {
	const batch = 4
	for lastNew := t.tried; len(t.distinct) < enough; {
		if t.tried-lastNew >= patience || t.tried >= mostNumberTwins || t.Err() != nil {
			return false
		}
		before := len(t.distinct)
		if t.try(batch); len(t.distinct) > before {
			lastNew = t.tried
		}
	}
	return true
}

var longNumber = regexp.MustCompile(`^[A-Z]{0,2}\d[\d -]{6,}\d\s*$`)

// manyOutputs reports whether a series of twins, of which the first has been
// run, makes many outputs that the secret and not chance sets apart.
func (c *comparison) manyOutputs(first observation, s *Secret, value func(n int) string, patiently bool) bool {
	t := &tally{comparison: c, secret: s, value: value, distinct: []observation{c.base}}
	t.add(first)
	t.try(2)
	// Mostly every twin gets the same answer, such as "invalid token".
	if patiently && !t.reachesPatiently(many) || len(t.distinct) <= 2 {
		return false
	}
	enough, noisy := t.reaches(many, mostTwins), c.noise()
	if noisy == nil {
		return enough
	}
	// The secret can shift a runtime's random numbers, or the order of a map.
	stable, unordered, seed := map[uint64]bool{}, map[uint64]bool{}, maphash.MakeSeed()
	for _, o := range t.distinct {
		ofStable, ofAll := hashWords(seed, o.text(), noisy)
		stable[ofStable], unordered[ofAll] = true, true
	}
	amidNoise := len(stable) < many && len(unordered) >= many && t.reaches(manyAmidNoise, mostTwinsAmidNoise)
	if len(stable) >= many || amidNoise && !t.isSideEffect() {
		return true
	}
	if len(stable) == 1 || amidNoise {
		c.shiftsNoise[form{s.Source, len(noisy)}] = true
	}
	return false
}

// isSideEffect reports whether outputs that look random differ only because the
// secret changes how much of the runtime's random stream is used up. Then no
// two of them took the same work. And either no code takes the secret to the
// output, or two twins come to use up as much, and so print the same.
func (t *tally) isSideEffect() bool {
	const batch, most = 8, 96 // among which one pair most likely agrees, if there are up to 1,000 amounts
	work := map[uint64]bool{}
	for _, o := range t.distinct {
		work[o.trace.Fuel] = true
	}
	if t.CouldFlow == nil || len(work) < len(t.distinct) {
		return false
	}
	repeats := func() bool { return len(t.distinct) <= t.tried }
	for t.CouldFlow() && !repeats() && t.tried < most && t.Err() == nil {
		t.try(batch)
	}
	return !t.CouldFlow() || repeats()
}

// A form is a secret, and the number of words in a run.
type form struct {
	source string
	words  int
}

// onlyShiftsNoise reports whether a secret was seen to do no more than that in
// a run like this one. Another seed would only repeat the work.
func (c *comparison) onlyShiftsNoise(s *Secret) bool {
	return len(c.shiftsNoise) > 0 && c.shiftsNoise[form{s.Source, countWords(c.base.text())}]
}

// findNoise says which words of the run change with the seed alone. It is nil if none does.
func (c *comparison) findNoise() []bool {
	const seeds = 4 // since a shuffled word may stay in its place by chance
	if c.filter != nil {
		return nil // it is out already
	}
	given, world := c.base.text(), c.world
	var noisy []bool
	for range seeds {
		world.Seed++
		reseeded := c.run(world)
		if noisy == nil && reseeded.same(c.base) {
			return nil
		}
		if noisy == nil {
			noisy = make([]bool, countWords(given))
		}
		markChanges(noisy, given, reseeded.text())
	}
	return noisy
}
