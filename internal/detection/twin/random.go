package twin

import "hash/maphash"

// A repeatable tool draws the same random numbers in every run with one seed. But a
// secret can change how many it draws (Go draws one for each map), and then the ids
// that it prints later, or the order of a map, change with the secret and tell
// nothing of it. Such words cannot simply be left out, since a secret under a cipher
// with a random key looks the same. So they count, but need stronger evidence.

// Where only random words differ, nearly every twin must have an output of its own.
const manyRandom, mostRandomTwins = 20, 24

// findRandomWords says, for each word of the base run, whether it changes with the
// seed alone. It returns nil if none does.
func (c *comparison) findRandomWords() []bool {
	const seeds = 4 // since a shuffled word may stay in its place by chance
	// A filter has taken them out already. Node and Python draw no random numbers for their own work.
	if c.filter != nil || c.work != nil {
		return nil
	}
	base, world := c.base.text(), c.world
	random := make([]bool, countWords(base))
	for i := range seeds {
		world.Seed++
		reseeded := c.run(world)
		if i == 0 && reseeded.same(c.base) {
			return nil
		}
		markChanges(random, base, reseeded.text())
	}
	return random
}

// leaksDespiteRandom judges the count of a tool that prints random words. The
// outputs are counted again in two ways: without those words, and with them but
// in any order. Many of the first kind are a leak. Many of the second kind are one
// only if more twins bear that out, and they are no side effect.
func (t *tally) leaksDespiteRandom(s *Secret, random []bool) bool {
	steady, unordered, seed := map[uint64]bool{}, map[uint64]bool{}, maphash.MakeSeed()
	for _, o := range t.distinct {
		ofSteady, ofAll := hashWords(seed, o.text(), random)
		steady[ofSteady], unordered[ofAll] = true, true
	}
	if len(steady) >= many {
		return true
	}
	if len(unordered) >= many {
		t.tryFor(manyRandom, mostRandomTwins)
	}
	nearlyAllDiffer, onlyShifted := len(t.distinct) >= manyRandom, len(steady) == 1
	if nearlyAllDiffer {
		onlyShifted = t.testSideEffect()
	}
	if onlyShifted {
		t.shiftsRandom[secretInRun{s.Source, len(random)}] = true
	}
	return nearlyAllDiffer && !onlyShifted
}

// testSideEffect reports whether the outputs differ only because each twin makes the
// tool draw a different count of random numbers. If so, no two of them took the same
// fuel. Also, either no code can take a secret to an output, or further twins come
// to draw equally many, and print the same, which under a cipher they never would.
func (t *tally) testSideEffect() bool {
	const batch, most = 8, 96 // among which one pair most likely agrees, if there are up to 1,000 counts
	fuels := map[uint64]bool{}
	for _, o := range t.distinct {
		fuels[o.trace.Fuel] = true
	}
	if t.CouldFlow == nil || len(fuels) < len(t.distinct) {
		return false
	}
	if !t.CouldFlow() {
		return true
	}
	// While no two agree, there is an output for each twin and one for the base run.
	for len(t.distinct) > t.tried && t.tried < most && t.Err() == nil {
		t.try(batch)
	}
	return len(t.distinct) <= t.tried
}

// A secretInRun is a secret's source, and the number of words that the base run
// printed. Runs with as many words are taken to differ only by their seed.
type secretInRun struct {
	source string
	words  int
}

// onlyShiftsRandom reports whether a secret was found to do no more than that in a
// run like this one. Counting again under another seed would only repeat the work.
func (c *comparison) onlyShiftsRandom(s *Secret) bool {
	return len(c.shiftsRandom) > 0 && c.shiftsRandom[secretInRun{s.Source, countWords(c.base.text())}]
}
