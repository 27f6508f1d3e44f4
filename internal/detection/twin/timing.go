package twin

import (
	"regexp"
	"strings"

	"github.com/sandboxscan/sandboxscan"
)

// A timing marks the words of the base run that tell the time, for each channel.
//
// In a world with a pace, the clock moves with the work done. A secret that changes
// the work then changes the times that the tool prints, which is no leak. To find
// those words, the base world is run with two slower clocks. A word that changes tells
// the time, and is masked in every run that is compared. If a channel has another
// number of words, the marks do not fit, and all that looks like a time is masked.
type timing [][]bool

var timeLike = regexp.MustCompile(`^[\d.TZ+()-]+(?:[nµum]?s|[mh][\d.hms]*)?[.)]?$`)

// findTiming returns nil if the speed of the clock changes nothing.
func (c *comparison) findTiming(trace sandboxscan.Trace) timing {
	if c.world.Pace == 0 {
		return nil
	}
	slower, slowest := c.world, c.world
	slower.Pace, slowest.Pace = c.world.Pace*137/100, c.world.Pace*29/10 // not round, so that the digits of a time change
	base, found, varies := observe(trace), timing{}, false
	for _, text := range base.texts {
		found = append(found, make([]bool, countWords(text)))
	}
	for _, other := range c.RunAll(slower, slowest) {
		for i, text := range observe(other).texts {
			varies = varies || text != base.texts[i]
			found[i] = markChanges(found[i], base.texts[i], text)
		}
	}
	if !varies {
		return nil
	}
	return found
}

// observe takes a run without its noise, and with its times masked.
func (c *comparison) observe(world sandboxscan.World, trace sandboxscan.Trace) observation {
	if c.filter != nil {
		return c.filter.observe(world, trace)
	}
	o := observe(trace)
	for i, timed := range c.timing {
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
