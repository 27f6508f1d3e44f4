package chart

import (
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// Intervals has a row for each name, with an interval of shares for each measure. It needs a row.
type Intervals struct {
	Title, X       string
	Rows, Measures []string
	// Interval returns nil where there is none.
	Interval func(row, measure int) *Interval
}

// An Interval is an estimate and its bounds.
type Interval struct{ Value, Low, High float64 }

// SVG draws it.
func (in Intervals) SVG() ([]byte, error) {
	p := newPlot(in.Title)
	p.X.Label.Text = in.X
	grid := newGrid()
	grid.Horizontal.Color = nil
	p.Add(grid)
	for measure, name := range in.Measures {
		var sample []plot.Thumbnailer
		for row := range in.Rows {
			i := in.Interval(row, measure)
			if i == nil {
				continue
			}
			// Rows are drawn from the bottom, and a row's measures lie a little apart.
			y := float64(len(in.Rows)-1-row) + 0.3*(float64(len(in.Measures)-1)/2-float64(measure))
			drawn, err := Series{Style: measure, Line: []Point{{i.Low, y}, {i.High, y}}, Mark: &Point{i.Value, y}}.addTo(p)
			if err != nil {
				return nil, err
			}
			sample = drawn
		}
		if sample != nil {
			p.Legend.Add(name, sample...)
		}
	}
	rows := labels(in.Rows)
	slices.Reverse(rows)
	p.NominalY(rows...)
	p.Y.Padding = 10
	p.Y.Min, p.Y.Max = -0.5, float64(len(rows))-0.5
	showShares(&p.X)
	return toSVG(p, 11*vg.Centimeter+widest(p.Y.Tick.Label, rows), vg.Length(85+30*len(rows)), legendWidth(p, in.Measures))
}
