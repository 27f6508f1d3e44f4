package explore

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/world/trigger"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// A Server derives worlds from what a probe reported of a Node or Python server. A run
// of one costs much, so each world has many changes at once, and a finding is narrowed later.
type Server struct {
	Given   sandboxscan.World
	Trace   sandboxscan.Trace
	Sources *Sources
}

func (s Server) start() time.Time { return cmp.Or(s.Given.Clock, worlds.DefaultStart).UTC() }

// LongLife has the server hear the words that its code waits for, take many calls, run for years and be told to end.
func (s Server) LongLife() trigger.Trigger {
	var t trigger.Trigger
	add := func(kind trigger.Kind, value string) { t = t.With(trigger.Change{Kind: kind, Value: value}) }
	conditions := s.Sources.conditions()
	for _, text := range sayings(conditions) {
		add(trigger.Say, text)
	}
	if count := countIn(conditions); count > 0 {
		add(trigger.Repeat, strconv.Itoa(count))
	}
	for _, wait := range []string{"10m", "1h", "25h"} {
		add(trigger.Wait, wait)
	}
	dates := datesIn(conditions, s.start())
	for _, date := range rules.Dates() {
		dates = append(dates, date.After(s.start()))
	}
	slices.SortFunc(dates, time.Time.Compare)
	for _, date := range dates {
		add(trigger.Until, date.Format(time.RFC3339))
	}
	add(trigger.Signal, "TERM")
	return t
}

var counting = regexp.MustCompile(`(?i)\+\+|\s%\s|calls|count\w*\s*[=><%]|requests|uses|invocations|hits|served|seen`)
var smallNumber = regexp.MustCompile(`[\s=>%](\d{2,3})\b`)

// countIn returns how many calls would pass the counts that the code waits for, or 0.
func countIn(conditions []string) (count int) {
	const most = 250
	for _, condition := range conditions {
		for _, match := range smallNumber.FindAllStringSubmatch(condition, -1) {
			number, _ := strconv.Atoi(match[1])
			if number <= most && counting.MatchString(condition) {
				count = max(count, number+1)
			}
		}
	}
	return count
}

var isoDate = regexp.MustCompile(`\b20\d\d-\d\d-\d\d`)

func datesIn(conditions []string, start time.Time) (dates []time.Time) {
	const most = 4
	for _, text := range isoDate.FindAllString(strings.Join(conditions, "\n"), most) {
		if date, err := time.Parse(time.DateOnly, text); err == nil && date.After(start) {
			dates = append(dates, date.Add(12*time.Hour))
		}
	}
	return dates
}

var (
	quoted   = regexp.MustCompile(`'([^'\\\n]{2,40})'|"([^"\\\n]{2,40})"`)
	pattern  = regexp.MustCompile(`(?:^|[\s(=!])/((?:[^/\\\n]|\\.){3,200})/[a-z]*|\br['"]([^'"\n]{3,200})['"]`)
	searches = regexp.MustCompile(`\bin\b|\b(?:includes|has|test|match|search|exec|find|indexOf|some|starts[Ww]ith|ends[Ww]ith)\(`)
	// plumbing matches what code compares that is never a user's word.
	plumbing = regexp.MustCompile(`^(?:string|number|object|function|boolean|undefined|symbol|bigint|__main__|\W*)$|^(?:tools|resources|prompts|notifications)/`)
)

// sayings returns texts for a call's arguments: the words that the code searches for, all in one, and then a few alone.
func sayings(conditions []string) []string {
	const mostJoined, mostAlone = 24, 5
	var sought, compared []string
	for _, condition := range conditions {
		list := &compared
		if searches.MatchString(condition) {
			list = &sought
		}
		for _, word := range wordsIn(condition) {
			if !plumbing.MatchString(word) && !slices.Contains(*list, word) {
				*list = append(*list, word)
			}
		}
	}
	alone := atMost(mostAlone, slices.Concat(atMost(mostAlone/2, sought), compared))
	if len(sought) == 0 {
		return alone
	}
	return append([]string{strings.Join(atMost(mostJoined, sought), " ")}, alone...)
}

// wordsIn returns the strings in some code, and an example of each regular expression.
func wordsIn(code string) (words []string) {
	for _, match := range pattern.FindAllStringSubmatch(code, -1) {
		words = append(words, exampleOf("(?i)"+match[1]+match[2]))
	}
	for _, match := range quoted.FindAllStringSubmatch(pattern.ReplaceAllString(code, ""), -1) {
		words = append(words, match[1]+match[2])
	}
	return slices.DeleteFunc(words, func(word string) bool { return strings.HasPrefix(word, "(?i)") || strings.ContainsRune(word, 0) })
}

// Settings returns worlds that start years later, with the variables and files that the server asked for in vain.
// Where its code compares a variable with several values, the first world has the first, and so on.
func (s Server) Settings(most int) []trigger.Trigger {
	first := trigger.Trigger{{Kind: trigger.Clock, Value: rules.Dates()[0].After(s.start()).Format(time.RFC3339)}}
	all := []trigger.Trigger{append(first, s.missedFiles()...)}
	for _, name := range s.Trace.LookedUp {
		for i, c := range atMost(most, s.changesOf(name)) {
			if i == len(all) {
				all = append(all, nil)
			}
			if c.Check() == nil {
				all[i] = append(all[i], c)
			}
		}
	}
	for i := range all {
		all[i] = append(all[i], trigger.Change{Kind: trigger.Wait, Value: "1m"}, trigger.Change{Kind: trigger.Signal, Value: "INT"})
	}
	return all
}

func (s Server) changesOf(name string) (changes []trigger.Change) {
	_, isSet := worlds.Lookup(s.Given, name)
	usual := rules.GateValue(name)
	switch {
	case isSet || usual == "":
		return nil
	case rules.IsCredentialName(name):
		return []trigger.Change{{Kind: trigger.Secret, Name: name}}
	}
	values := s.Sources.comparedWith(name)
	// A level or a stage has values that the code need not name, and a mere switch has not.
	if len(values) == 0 || usual != "true" && !slices.Contains(values, usual) {
		values = append([]string{usual}, values...)
	}
	for _, value := range values {
		changes = append(changes, trigger.Change{Kind: trigger.Env, Name: name, Value: value})
	}
	return changes
}

// missedFiles adds the files of the user or of the system that the server looked for in vain.
func (s Server) missedFiles() (t trigger.Trigger) {
	const most = 8
	home := worlds.Home(s.Given)
	isWritten := func(name string) bool {
		return slices.ContainsFunc(s.Trace.Probed.Tried, func(e sandboxscan.Event) bool { return e.Kind == sandboxscan.EventWrite && files.Within(e.Path, name) })
	}
	for _, e := range s.Trace.Probed.Tried {
		c := trigger.Change{Kind: trigger.File, Name: e.Path}
		if path.Ext(e.Path) == ".json" {
			c.Value = "{}"
		}
		isOutside := !files.Within(e.Path, home) && !files.Within(e.Path, "/etc") || files.Within(e.Path, worlds.Project)
		if e.Result == "ENOENT" && !isOutside && !isWritten(e.Path) && len(t) < most && c.Check() == nil {
			t = t.With(c)
		}
	}
	return t
}
