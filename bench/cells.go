package bench

import (
	"fmt"
	"strconv"
)

const undefined = "n/a"

// percent shows 0% and 100% only when they are exact.
func percent(value *float64) string {
	switch {
	case value == nil:
		return undefined
	case 0 < *value && *value < 0.01, 0.99 < *value && *value < 1:
		return fmt.Sprintf("%.1f%%", min(max(100**value, 0.1), 99.9))
	}
	return fmt.Sprintf("%.0f%%", 100**value)
}

func rate(r *Rate) string {
	if r == nil {
		return undefined
	}
	return percent(&r.Value)
}

func interval(r *Rate) string {
	if r == nil {
		return undefined
	}
	return fmt.Sprintf("%.1f%% (%.1f-%.1f)", 100*r.Value, 100*r.Low, 100*r.High)
}

func decimal(value *float64) string { return formatOr(undefined, "%.2f", value) }

func formatOr(ifNil, format string, value *float64) string {
	if value == nil {
		return ifNil
	}
	return fmt.Sprintf(format, *value)
}

func probability(p float64) string { return fmt.Sprintf("%.2g", p) }

func caughtAndFalse(caught, falseAlarms int) string {
	return fmt.Sprintf("%d (%d)", caught, falseAlarms)
}

func numbers(values ...int) []string {
	cells := make([]string, len(values))
	for i, n := range values {
		cells[i] = strconv.Itoa(n)
	}
	return cells
}
