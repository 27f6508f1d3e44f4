package main

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/bench"
)

func plotLatency(report *bench.Report) ([]byte, error) {
	p := newPlot("Accuracy on leaks against latency")
	p.X.Label.Text = "milliseconds a case: a mark at p50, and a line to p95"
	p.Y.Label.Text = "balanced accuracy (50% is chance)"
	p.Add(plotter.NewGrid())
	for i, d := range report.Detectors {
		t, looksForLeaks := tableOf(report.Tables, d.Name, sandboxscan.Leak)
		latency := report.Timings.Detectors[d.Name]
		if !looksForLeaks || latency == nil {
			continue
		}
		accuracy := 100 * (t.Recall.Value + 1 - t.FalsePositiveRate.Value) / 2
		span := plotter.XYs{{X: latency.P50, Y: accuracy}, {X: latency.P95, Y: accuracy}}
		line, mark, err := plotter.NewLinePoints(span)
		if err != nil {
			return nil, err
		}
		mark.XYs = span[:1]
		line.Color = plotutil.Color(i)
		mark.GlyphStyle = draw.GlyphStyle{Color: line.Color, Radius: 4, Shape: draw.CircleGlyph{}}
		if d.Approach == sandboxscan.Static {
			mark.Shape = draw.BoxGlyph{}
		}
		p.Add(line, mark)
		p.Legend.Add(fmt.Sprintf("%s (%.1f%%)", d.Name, accuracy), mark)
	}
	p.X.Scale, p.X.Tick.Marker = plot.LogScale{}, plot.TickerFunc(ticksInRange)
	p.X.Min, p.X.Max = min(p.X.Min, 10), 2*p.X.Max
	p.Y.Min, p.Y.Max = min(p.Y.Min, 40), 100
	return toSVG(p, 16*vg.Centimeter, 11*vg.Centimeter)
}

// ticksInRange leaves out the labels past the axis, for which the plot would make room.
func ticksInRange(low, high float64) []plot.Tick {
	return slices.DeleteFunc(plot.LogTicks{Prec: -1}.Ticks(low, high), func(t plot.Tick) bool { return t.Value < low || t.Value > high })
}
