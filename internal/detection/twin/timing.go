package twin

import (
	"regexp"
	"strings"

	"github.com/sandboxscan/sandboxscan"
)

// A timing says which words of a run tell the time. Where the clock moves with
// the work done, a secret that changes the work changes them too. That is the
// machine's doing, and no flow.
type timing struct {
	// words are by channel. A channel whose words cannot be lined up has none.
	words [len(channels)][]bool
}

var timeLike = regexp.MustCompile(`^[\d.TZ+()-]+(?:[nµum]?s|[mh][\d.hms]*)?[.)]?$`)

// findTiming runs the tool again on slower machines. It returns nil if that changes nothing.
func (c *comparison) findTiming(trace sandboxscan.Trace) *timing {
	if c.world.Pace == 0 {
		return nil
	}
	slower, slowest := c.world, c.world
	slower.Pace, slowest.Pace = c.world.Pace*137/100, c.world.Pace*29/10
	given, found, varies := observe(trace), &timing{}, false
	for i, text := range given.texts {
		found.words[i] = make([]bool, countWords(text))
	}
	for _, other := range c.RunAll(slower, slowest) {
		for i, text := range observe(other).texts {
			if text == given.texts[i] {
				continue
			}
			varies = true
			if found.words[i] != nil && !markChanges(found.words[i], given.texts[i], text) {
				found.words[i] = nil
			}
		}
	}
	if !varies {
		return nil
	}
	return found
}

// observe leaves noise and the time out of a run.
func (c *comparison) observe(world sandboxscan.World, trace sandboxscan.Trace) observation {
	if c.filter != nil {
		return c.filter.observe(world, trace)
	}
	o := observe(trace)
	if c.timed == nil {
		return o
	}
	for i, timed := range c.timed.words {
		var timeless strings.Builder
		linedUp := countWords(o.texts[i]) == len(timed)
		for n, word := range wordsIn(o.texts[i]) {
			if linedUp && timed[n] || !linedUp && timeLike.MatchString(word) {
				word = "(time)"
			}
			timeless.WriteString(word)
		}
		o.texts[i] = timeless.String()
	}
	return o
}
