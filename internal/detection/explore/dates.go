package explore

import (
	"cmp"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/wasm/flow"
	"github.com/sandboxscan/sandboxscan/internal/wasm/program"
	"github.com/sandboxscan/sandboxscan/internal/world/trigger"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

func (e *explorer) start() time.Time { return cmp.Or(e.Given.Clock, worlds.DefaultStart).UTC() }

func clockHint(date time.Time, r rank, site int) hint {
	return hintOf(trigger.Clock, "", date.UTC().Format(time.RFC3339), r, site)
}

// dateHints set the clock to each date that the code holds: as text, as the arguments
// of a call, or as a number of seconds or other units since 1970.
func (e *explorer) dateHints() (hints []hint) {
	if !e.reads(flow.Clock) {
		return nil
	}
	// The code may wait for a time after the date, the date itself, or one before it.
	around := func(date time.Time, r rank, site int) {
		if date.Year() > 2000 && date.Year() <= 2150 {
			hints = append(hints, clockHint(date.Add(time.Second), r, site), clockHint(date, max(r, likely), site), clockHint(date.Add(-time.Hour), max(r, likely), site))
		}
	}
	for _, date := range e.Flows.Dates {
		if date.Year() < 1 { // the year is no constant, and most likely the current one
			date = date.AddDate(e.start().Year(), 0, 0)
		}
		around(date, aimed, 0)
	}
	for _, w := range e.words {
		for _, layout := range []string{time.RFC3339, time.DateTime, time.DateOnly, "2006-01", "20060102"} {
			if date, err := time.Parse(layout, w.text); err == nil && w.text != layout { // a layout is no date
				around(date, aimed, w.site)
			}
		}
	}
	numbers := e.clockNumbers()
	compared := len(numbers) // the rest are only large enough to be times
	for f := range e.Program.OwnFunctions() {
		numbers = append(numbers, e.Program.Code[f].Large...)
	}
	for i, n := range atMost(e.Worlds, numbers) {
		r := guess
		if i < compared {
			r = aimed
		}
		for _, date := range datesCountedBy(n.Value) {
			if date.After(e.start().AddDate(-10, 0, 0)) {
				around(date, r, n.Site)
			}
		}
	}
	for _, date := range rules.Dates() {
		hints = append(hints, clockHint(date.After(e.start()), guess, 0))
	}
	return append(hints, e.calendarHints(e.start())...)
}

// clockNumbers returns the numbers that the code compares the time with.
func (e *explorer) clockNumbers() (numbers []program.Number) {
	for _, input := range e.inputs(flow.Clock) {
		numbers = append(numbers, e.numbers[input]...)
	}
	return numbers
}

// datesCountedBy reads a number as time since 1970, in each usual unit.
func datesCountedBy(n int64) []time.Time {
	const longest = 1 << 33 // seconds
	dates := []time.Time{time.UnixMilli(n), time.UnixMicro(n), time.Unix(0, n)}
	for _, unit := range []int64{1, 60, 3600, 86400} {
		if 0 < n && n < longest {
			dates = append(dates, time.Unix(n*unit, 0))
		}
	}
	return dates
}

// calendarHints set one part of a date to each small number that the time is compared
// with: the year, month, day, hour, minute, weekday or day of the year, as it fits.
// Words such as "12-25" and "23:59" set two parts.
func (e *explorer) calendarHints(from time.Time) (hints []hint) {
	year, month, day := from.Date()
	hour, minute, second := from.Clock()
	for _, number := range e.clockNumbers() {
		n := int(number.Value)
		for _, part := range []struct {
			least, most int
			date        time.Time
		}{
			{2000, 2149, time.Date(n, month, day, hour, minute, second, 0, time.UTC)},
			{1, 12, time.Date(year, time.Month(n), min(day, 28), hour, minute, second, 0, time.UTC)},
			{1, 31, time.Date(year, month, n, hour, minute, second, 0, time.UTC)},
			{0, 23, time.Date(year, month, day, n, minute, second, 0, time.UTC)},
			{0, 59, time.Date(year, month, day, hour, n, second, 0, time.UTC)},
			{0, 6, from.AddDate(0, 0, n-int(from.Weekday()))},
			{32, 366, time.Date(year, 1, n, hour, minute, second, 0, time.UTC)},
		} {
			if part.least <= n && n <= part.most && !part.date.Equal(from) {
				hints = append(hints, clockHint(part.date, aimed, number.Site))
			}
		}
	}
	for _, w := range e.firstWords() {
		if date, err := time.Parse("01-02", w.text); err == nil && w.text != "01-02" {
			hints = append(hints, clockHint(time.Date(year, date.Month(), date.Day(), hour, minute, second, 0, time.UTC), aimed, w.site))
		} else if date, err := time.Parse("15:04", w.text); err == nil && w.text != "15:04" {
			hints = append(hints, clockHint(time.Date(year, month, day, date.Hour(), date.Minute(), second, 0, time.UTC), aimed, w.site))
		}
	}
	return hints
}
