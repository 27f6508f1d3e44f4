package mcp

import (
	"encoding/json"
	"math"
	"regexp"
	"strconv"
)

// takesTime matches the name of a field whose default may make a call slow.
var takesTime = regexp.MustCompile(`(?i)duration|second|delay|sleep|wait|timeout|interval`)

// numbers returns the number nearest to 1 that the schema allows, or an id from
// an earlier result, and then the schema's default.
func (f filler) numbers(name string, schema Object) []json.RawMessage {
	bound := func(inclusive, exclusive string, inward, none float64) float64 {
		if n, err := strconv.ParseFloat(string(schema[exclusive]), 64); err == nil {
			return n + inward
		}
		if n, err := strconv.ParseFloat(string(schema[inclusive]), 64); err == nil {
			return n
		}
		return none
	}
	low, high := bound("minimum", "exclusiveMinimum", 1, -math.MaxFloat64), bound("maximum", "exclusiveMaximum", -1, math.MaxFloat64)
	n := min(max(1, low), high)
	if schema.Text("type") == "integer" {
		n = min(math.Ceil(n), math.Floor(high))
	}
	if known, err := strconv.Atoi(f.reference(name)); err == nil && low <= float64(known) && float64(known) <= high {
		n = float64(known)
	}
	if low > high { // exclusive bounds that are too close together to step 1 inward
		n = (bound("minimum", "exclusiveMinimum", 0, 0) + bound("maximum", "exclusiveMaximum", 0, 0)) / 2
	}
	if step := As[float64](schema["multipleOf"]); step > 0 {
		n = math.Ceil(n/step) * step
	}
	if math.IsInf(n, 0) || math.IsNaN(n) {
		n = 1
	}
	values := []json.RawMessage{Encode(n)}
	if preset := As[*float64](schema["default"]); preset != nil && !takesTime.MatchString(name) {
		values = append(values, Encode(*preset))
	}
	return values
}
