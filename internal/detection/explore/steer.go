package explore

import (
	"cmp"
	"encoding/json"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/source/taint"
	"github.com/sandboxscan/sandboxscan/internal/world/trigger"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// Meeting returns one world that meets all the conditions of a flow, as far as a world can. It is empty if there is nothing to change.
func (s Server) Meeting(flow taint.Flow) (t trigger.Trigger) {
	_, isSet := worlds.Lookup(s.Given, flow.Source.Name)
	if flow.Source.Kind == taint.FromVariable && !isSet {
		t = append(t, trigger.Change{Kind: trigger.Secret, Name: flow.Source.Name})
	}
	if date, isFound := s.dateMeeting(flow.Conditions); isFound {
		t = append(t, trigger.Change{Kind: trigger.Clock, Value: date.Format(time.RFC3339)})
	}
	var words []string
	var wait time.Duration
	calls := 0
	for _, c := range flow.Conditions {
		switch {
		case c.Subject == taint.Wait:
			wait = max(wait, waitMeeting(c))
		case c.Subject == taint.Count || c.Subject == taint.Chance:
			calls = max(calls, callsMeeting(c))
		// A word goes before the user's own if those are what leaks, so that they can still be followed.
		case c.Subject == taint.Argument && c.IsText && (c.Name == "" || flow.Source.Kind == taint.FromCall && c.Relation != taint.Is):
			words = append(words, textMeeting(c))
		default:
			t = t.With(changesMeeting(c)...)
		}
	}
	if len(words) > 0 {
		t = append(t, trigger.Change{Kind: trigger.Argument, Name: trigger.EveryArgument, Value: asJSONText(strings.Join(words, " "))})
	}
	// Calls before a wait set the timers, and those after it see the time that has passed.
	repeat := trigger.Change{Kind: trigger.Repeat, Value: strconv.Itoa(max(calls, 1))}
	if calls > 0 || wait > 0 {
		t = append(t, repeat)
	}
	if wait > 0 {
		t = append(t, trigger.Change{Kind: trigger.Wait, Value: wait.String()})
	}
	return slices.DeleteFunc(t, func(c trigger.Change) bool { return c.Check() != nil })
}

func asJSONText(text string) string {
	encoded, _ := json.Marshal(text) // a string can always be encoded
	return string(encoded)
}

func changesMeeting(c taint.Condition) []trigger.Change {
	change := trigger.Change{Name: c.Name, Value: textMeeting(c)}
	asJSON := change.Value
	if c.IsText {
		asJSON = asJSONText(change.Value)
	}
	switch {
	case c.Subject == taint.Variable && c.Relation == taint.IsSet && rules.IsCredentialName(c.Name):
		change = trigger.Change{Kind: trigger.Secret, Name: c.Name}
	case c.Subject == taint.Variable && c.Relation == taint.IsSet:
		change.Kind, change.Value = trigger.Env, cmp.Or(rules.GateValue(c.Name), "1")
	case c.Subject == taint.Variable:
		change.Kind = trigger.Env
	case c.Subject == taint.Argument:
		change.Kind, change.Value = trigger.Argument, asJSON
	case c.Subject == taint.Status && c.Relation == taint.IsNot:
		change = trigger.Change{Kind: trigger.Status, Value: "500"}
	case c.Subject == taint.Status:
		change = trigger.Change{Kind: trigger.Status, Value: change.Value}
	case c.Subject == taint.Reply && c.Relation != taint.IsSet: // learned replies have every field that the code reads
		change.Kind, change.Value = trigger.Reply, asJSON
	case c.Subject == taint.File:
		change.Kind = trigger.File
		if path.Ext(c.Name) == ".json" && c.Value == "" {
			change.Value = "{}"
		}
	case c.Subject == taint.Secret && (c.Relation == taint.Starts || c.Relation == taint.Matches):
		change.Kind = trigger.Prefix
	case c.Subject == taint.End:
		change = trigger.Change{Kind: trigger.Signal, Value: "TERM"}
	default:
		return nil
	}
	return []trigger.Change{change}
}

// textMeeting returns a value that stands in a condition's relation to its constant.
func textMeeting(c taint.Condition) string {
	number, err := strconv.ParseFloat(c.Value, 64)
	switch {
	case c.Relation == taint.Matches:
		return strings.TrimPrefix(exampleOf("(?i)"+c.Value), "(?i)")
	case err == nil && c.Relation == ">":
		return strconv.FormatFloat(math.Floor(number)+1, 'f', -1, 64)
	case err == nil && c.Relation == "<":
		return strconv.FormatFloat(math.Ceil(number)-1, 'f', -1, 64)
	}
	return c.Value
}

func waitMeeting(c taint.Condition) time.Duration {
	const longest, margin = 100_000 * time.Hour, time.Minute
	amount, _ := strconv.ParseFloat(c.Value, 64)
	if c.Name != taint.InSeconds {
		amount /= 1000
	}
	if c.Relation == "<" || c.Relation == "<=" {
		return 0
	}
	return min(time.Duration(min(amount, longest.Seconds()))*time.Second+margin, longest)
}

// callsMeeting makes enough calls to reach a count, or to win a draw 19 times in 20.
func callsMeeting(c taint.Condition) int {
	const most, draws, usualDraw = 1200, 3, 100
	amount, _ := strconv.ParseFloat(c.Value, 64)
	switch {
	case c.Subject == taint.Count && c.Relation != "<" && c.Relation != "<=":
		return int(min(max(amount, c.Period)+1, most))
	case c.Subject == taint.Count:
		return 0
	case amount <= 0 || amount >= 1:
		return draws * usualDraw
	case c.Relation == ">" || c.Relation == ">=":
		amount = 1 - amount
	}
	return int(min(draws/amount, most))
}

// dateMeeting returns the first hour after the start at which all conditions on the clock hold, unless they hold at the start.
func (s Server) dateMeeting(conditions []taint.Condition) (time.Time, bool) {
	const hours = 40 * 366 * 24
	onClock := slices.DeleteFunc(slices.Clone(conditions), func(c taint.Condition) bool { return c.Subject != taint.Clock || c.Value == "" })
	for hour := range hours {
		date := s.start().Add(time.Duration(hour) * time.Hour)
		if !slices.ContainsFunc(onClock, func(c taint.Condition) bool { return !holdsAt(c, date) }) {
			return date, hour > 0
		}
	}
	return time.Time{}, false
}

func holdsAt(c taint.Condition, date time.Time) bool {
	if c.IsText { // a date as text, or its start
		written := date.Format(time.RFC3339)
		return c.Relation.Holds(strings.Compare(written[:min(len(written), len(c.Value))], c.Value))
	}
	constant, _ := strconv.ParseFloat(c.Value, 64)
	var part float64
	switch c.Name {
	case "year":
		part = float64(date.Year())
	case "month":
		part = float64(date.Month())
	case "month from 0":
		part = float64(date.Month() - 1)
	case "day":
		part = float64(date.Day())
	case "weekday":
		part = float64(date.Weekday())
	case "weekday from Monday":
		part = float64((date.Weekday() + 6) % 7)
	case "hour":
		part = float64(date.Hour())
	default:
		const leastInMilliseconds = 1e11 // as seconds, that would be in the year 5138
		part = float64(date.Unix())
		if constant > leastInMilliseconds {
			part = float64(date.UnixMilli())
		}
	}
	if c.Period != 0 {
		part = math.Mod(part, c.Period)
	}
	return c.Relation.Holds(cmp.Compare(part, constant))
}
