package rules

import (
	"regexp"
	"strconv"
	"time"
)

// A Date is an entry of dates.txt.
type Date struct {
	daysAhead int
	day       *regexp.Regexp
	time      time.Time
}

// Dates returns every entry.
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
