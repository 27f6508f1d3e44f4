package flow

import (
	"slices"
	"time"
)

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

// ownSite returns where the tool's own code is, while library code is being followed.
func (a *analysis) ownSite() int {
	site := a.site
	for c := a.node.context; !a.Own[c.function] && c.parent != nil; c = c.parent {
		site = c.site
	}
	return site
}

func (a *analysis) noteRoutes(content inputSet, sink Outlet, c *modelCall) {
	if sink == Output {
		a.recordOutput()
	}
	for _, input := range a.inputsIn(content &^ a.routed[sink]) {
		flow := Route{Input: input, Outlet: sink, Site: a.ownSite(), Calls: []string{c.name}}
		for at := a.node.context; at != nil; at = at.parent {
			flow.Calls = slices.Insert(flow.Calls, 0, a.Names[at.function])
		}
		a.result.Routes = append(a.result.Routes, flow)
	}
	a.routed[sink] |= content
}

type comparisonKey struct {
	site   int
	text   string
	number int64
}

func (a *analysis) note(key comparisonKey, content inputSet) {
	if old := a.compared[key]; content&^old != 0 {
		a.compared[key] = old | content
		for _, input := range a.inputsIn(content &^ old) {
			a.result.Comparisons = append(a.result.Comparisons, Comparison{input, key.site, key.text, key.number})
		}
	}
}

// noteComparison wants a constant that the code has, and not one worked out, as a loop's counter is at first.
func (a *analysis) noteComparison(x, y *value) {
	if x.content == 0 {
		x, y = y, x
	}
	if y == a.constants[y.number] && y.isConstant() && x.content != 0 && a.Own[a.node.context.function] {
		a.note(comparisonKey{site: a.site, number: y.number}, x.content)
	}
}

// noteLiterals records that inputs meet strings in a library call, which may well compare them.
func (a *analysis) noteLiterals(content inputSet, literals []string) {
	for _, text := range literals {
		a.spend(2)
		a.note(comparisonKey{site: a.ownSite(), text: text}, content)
	}
}
