package bench

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/chart"
)

// Plots returns the report's plots as SVG, by file name. docs/reference/bench.md lists them.
func (r *Report) Plots() (map[string][]byte, error) {
	plots := map[string][]byte{}
	for _, s := range r.setsWithCases() {
		drawers := s.plots()
		for _, name := range slices.Sorted(maps.Keys(drawers)) {
			svg, err := drawers[name]()
			if err != nil {
				return nil, fmt.Errorf("cannot draw %s: %w", s.labelFor(name), err)
			}
			// Two names may differ only in what a file's name leaves out.
			file := s.labelFor(name) + ".svg"
			for n := 2; plots[file] != nil; n++ {
				file = fmt.Sprintf("%s-%d.svg", s.labelFor(name), n)
			}
			plots[file] = svg
		}
	}
	return plots, nil
}

// plots returns those for which the set has something to show.
func (s setView) plots() map[string]func() ([]byte, error) {
	if len(s.Tables) == 0 {
		return nil
	}
	plots := map[string]func() ([]byte, error){"families": s.heatmap("family", familyOf).SVG}
	for _, kind := range traits(s.Cases) {
		plots["by "+kind] = s.heatmap(kind, traitOf(kind)).SVG
	}
	behaviours := s.labelled()
	if len(behaviours) == 0 { // harmless cases still have a rate of false alarms
		behaviours = append(behaviours, s.Tables[0].Behaviour)
	}
	latency := s.latencyPlot(behaviours[0])
	if len(latency.Series) > 0 {
		plots["latency"] = latency.SVG
	}
	for _, b := range behaviours {
		plots["rates "+string(b)] = s.ratesPlot(b).SVG
		if slices.ContainsFunc(s.tablesFor(b), Table.hasAreas) {
			roc, precisionRecall := s.curvePlots(b)
			plots["roc "+string(b)], plots["pr "+string(b)] = roc.SVG, precisionRecall.SVG
		}
	}
	return plots
}

func (t Table) hasAreas() bool {
	return t.Curve != nil && t.Curve.ROCArea != nil && t.Curve.AveragePrecision != nil
}

func (s setView) heatmap(kind string, nameOf func(CaseResult) string) chart.Heatmap {
	names, groups := groupBy(s.Cases, nameOf)
	h := chart.Heatmap{Title: s.titled("Cases judged wholly right, by " + kind + " (darker is better)"), Rows: names}
	for _, d := range s.detectors {
		h.Columns = append(h.Columns, d.Name)
	}
	h.Cell = func(row, column int) (right, all int) {
		cases := groups[names[row]]
		for _, c := range cases {
			isWrong := func(b sandboxscan.Behaviour) bool { return !c.grade(h.Columns[column], b).isRight() }
			if !slices.ContainsFunc(sandboxscan.Behaviours(), isWrong) {
				right++
			}
		}
		return right, len(cases)
	}
	return h
}

func (s setView) ratesPlot(b sandboxscan.Behaviour) chart.Intervals {
	tables := s.tablesFor(b)
	plot := chart.Intervals{
		Title: s.titled(fmt.Sprintf("Recall and false alarms, for %s", b)), X: "share of cases, with " + s.intervalsAre(),
		Measures: []string{"recall", "false alarms"},
		Interval: func(row, measure int) *chart.Interval {
			recall, falseAlarms := tables[row].widest()
			return (*chart.Interval)([]*Rate{recall, falseAlarms}[measure])
		},
	}
	for _, t := range tables {
		plot.Rows = append(plot.Rows, t.Detector)
	}
	return plot
}

// series starts one that looks the same in each plot.
func (s setView) series(t Table) chart.Series {
	return chart.Series{Name: t.Detector, Style: max(0, slices.IndexFunc(s.detectors, func(d DetectorSummary) bool { return d.Name == t.Detector }))}
}

func (s setView) latencyPlot(b sandboxscan.Behaviour) chart.Lines {
	plot := chart.Lines{
		Title: s.titled(fmt.Sprintf("Accuracy for %s against latency", b)), LogX: true,
		X: "milliseconds a case: a mark at p50, and a line to p95", Y: "balanced accuracy (50% is chance)",
	}
	for _, t := range s.tablesFor(b) {
		var rates []float64
		for _, rightly := range []*float64{share(t.TP, t.FN), share(t.TN, t.FP)} {
			if rightly != nil {
				rates = append(rates, *rightly)
			}
		}
		latency, accuracy := s.timings.Detectors[t.Detector], mean(rates)
		if latency == nil || accuracy == nil {
			continue
		}
		const shortest, longest = 0.001, 1e9 // a logarithmic axis has no zero
		series := s.series(t)
		for _, ms := range []float64{latency.P50, latency.P95} {
			series.Line = append(series.Line, chart.Point{X: min(max(ms, shortest), longest), Y: *accuracy})
		}
		series.Mark, series.Note = &series.Line[0], " ("+percent(accuracy)+")"
		plot.Series = append(plot.Series, series)
	}
	return plot
}

// curvePlots has a line for each detector with scores, and a mark for every detector's own verdicts.
func (s setView) curvePlots(b sandboxscan.Behaviour) (roc, precisionRecall chart.Lines) {
	const marks = " (a mark is a detector's default)"
	roc = chart.Lines{Title: s.titled(fmt.Sprintf("ROC, for %s", b)), X: "false alarms" + marks, Y: "recall"}
	precisionRecall = chart.Lines{Title: s.titled(fmt.Sprintf("Precision and recall, for %s", b)), X: "recall" + marks, Y: "precision"}
	mark := func(x, y *Rate) *chart.Point {
		if x == nil || y == nil {
			return nil
		}
		return &chart.Point{X: x.Value, Y: y.Value}
	}
	for _, t := range s.tablesFor(b) {
		inROC, inPR := s.series(t), s.series(t)
		inROC.Mark, inPR.Mark = mark(t.FalsePositiveRate, t.Recall), mark(t.Recall, t.Precision)
		if t.hasAreas() {
			inROC.Line, inROC.Note = t.ranking().roc(), " (area "+decimal(t.Curve.ROCArea)+")"
			inPR.Line, inPR.Note = t.ranking().precisionRecall(), " (area "+decimal(t.Curve.AveragePrecision)+")"
		}
		if t.Precision == nil {
			inPR.Note += " (flags nothing)"
		}
		roc.Series, precisionRecall.Series = append(roc.Series, inROC), append(precisionRecall.Series, inPR)
	}
	return roc, precisionRecall
}
