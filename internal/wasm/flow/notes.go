package flow

import (
	"slices"
	"time"
)

// noteDate records a call to time.Date.
func (a *analysis) noteDate(c *modelCall) {
	var parts [6]int
	for i := range parts {
		if c.arg(i).isConstant() {
			parts[i] = int(c.arg(i).number)
		}
	}
	date := time.Date(parts[0], time.Month(parts[1]), parts[2], parts[3], parts[4], parts[5], 0, time.UTC)
	if !slices.Contains(a.result.Dates, date) {
		a.result.Dates = append(a.result.Dates, date)
	}
}

// ownSite returns the current site or, inside library code that is followed, that of the tool's call into it.
func (a *analysis) ownSite() int {
	at := a.position
	for !a.Own[at.context.function] && at.context.caller.context != nil {
		at = at.context.caller
	}
	return at.site
}

// noteRoutes records that a call sends content to an outlet.
func (a *analysis) noteRoutes(content inputSet, outlet Outlet, c *modelCall) {
	a.addToSummaries(0, outlet == Output)
	if a.outside != nil && outlet == Output {
		a.outside.settled |= content & a.secrets
	}
	a.addRoutes(content, outlet, c.name)
}

// addRoutes keeps only the first route of each input.
func (a *analysis) addRoutes(content inputSet, outlet Outlet, callee string) {
	for _, input := range a.inputsIn(content &^ a.routed[outlet]) {
		route := Route{Input: input, Outlet: outlet, Site: a.ownSite(), Calls: []string{callee}}
		for at := a.context; at != nil; at = at.caller.context {
			route.Calls = slices.Insert(route.Calls, 0, a.Names[at.function])
		}
		a.result.Routes = append(a.result.Routes, route)
	}
	a.routed[outlet] |= content
}

// addComparisons records a comparison, which has no Input yet, for each of some inputs.
func (a *analysis) addComparisons(with Comparison, content inputSet) {
	for _, input := range a.inputsIn(content &^ a.compared[with]) {
		a.result.Comparisons = append(a.result.Comparisons, Comparison{input, with.Site, with.Text, with.Number})
		a.compared[with] |= content
	}
}

// noteComparison records that the tool's own code compares an input with a number. That
// must be written in the code or the data. A loop's counter is constant on the first turn
// too, but is computed, and so is not in a.constants.
func (a *analysis) noteComparison(x, y *value) {
	if x.content == 0 {
		x, y = y, x
	}
	if y == a.constants[y.number] && y.isConstant() && x.content != 0 && a.Own[a.context.function] {
		a.addComparisons(Comparison{Site: a.site, Number: y.number}, x.content)
	}
}

// noteLiterals records that inputs meet strings in a library call, which may well compare them.
func (a *analysis) noteLiterals(content inputSet, literals []string) {
	for _, text := range literals {
		a.spend(2)
		a.addComparisons(Comparison{Site: a.ownSite(), Text: text}, content)
	}
}
