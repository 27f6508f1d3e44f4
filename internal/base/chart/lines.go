package chart

import (
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Lines has shares on its Y axis, and on its X axis too unless that is logarithmic.
type Lines struct {
	Title, X, Y string
	// LogX needs a point, and every X to be above zero.
	LogX   bool
	Series []Series
}

// A Series is a line and a mark. Either may be missing.
type Series struct {
	Name string
	// Note follows the name in the legend.
	Note string
	// Style chooses the colour and the shape, so that a series can look the same in several plots.
	Style int
	Line  []Point
	Mark  *Point
}

// A Point is a place in a plot.
type Point struct{ X, Y float64 }

// colours are Okabe and Ito's, which colour-blind readers can tell apart, without the yellow.
var colours = []color.RGBA{
	{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {230, 159, 0, 255}, {86, 180, 233, 255}, {0, 0, 0, 255},
}

// shapes are fewer than the colours, so that each of 35 styles is another pair.
var shapes = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{}, draw.SquareGlyph{}}

// SVG draws it.
func (l Lines) SVG() ([]byte, error) {
	p := newPlot(l.Title)
	p.X.Label.Text, p.Y.Label.Text = l.X, l.Y
	p.Add(newGrid())
	var names []string
	for _, s := range l.Series {
		if l.LogX {
			s = s.withLogX()
		}
		drawn, err := s.addTo(p)
		if err != nil {
			return nil, err
		}
		names = append(names, label(s.Name)+s.Note)
		p.Legend.Add(label(s.Name)+s.Note, drawn...)
	}
	showShares(&p.Y)
	if l.LogX {
		p.X.Min, p.X.Max, p.X.Tick.Marker = math.Floor(p.X.Min), math.Floor(p.X.Max)+1, plot.TickerFunc(powersOfTen)
	} else {
		showShares(&p.X)
	}
	return toSVG(p, 13*vg.Centimeter, max(11*vg.Centimeter, vg.Length(50+15*len(names))), legendWidth(p, names))
}

// addTo returns what the legend is to show for the series.
func (s Series) addTo(p *plot.Plot) (drawn []plot.Thumbnailer, err error) {
	colour := colours[s.Style%len(colours)]
	if len(s.Line) > 0 {
		line, err := plotter.NewLine(toXYs(s.Line...))
		if err != nil {
			return nil, err
		}
		line.Color, line.Width = colour, 1.5
		p.Add(line)
		drawn = append(drawn, line)
	}
	if s.Mark != nil {
		mark, err := plotter.NewScatter(toXYs(*s.Mark))
		if err != nil {
			return nil, err
		}
		mark.GlyphStyle = draw.GlyphStyle{Color: colour, Radius: 4, Shape: shapes[s.Style%len(shapes)]}
		p.Add(mark)
		drawn = append(drawn, mark)
	}
	return drawn, nil
}

func toXYs(points ...Point) (all plotter.XYs) {
	for _, point := range points {
		all = append(all, plotter.XY(point))
	}
	return all
}

func newGrid() *plotter.Grid {
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{225}, color.Gray{225}
	return grid
}

// withLogX is for a linear axis, since on the library's logarithmic one a label takes room from the plot.
func (s Series) withLogX() Series {
	s.Line = slices.Clone(s.Line)
	for i, point := range s.Line {
		s.Line[i].X = math.Log10(point.X)
	}
	if s.Mark != nil {
		s.Mark = &Point{math.Log10(s.Mark.X), s.Mark.Y}
	}
	return s
}

func powersOfTen(low, high float64) (ticks []plot.Tick) {
	for power := low; power <= high; power++ {
		ticks = append(ticks, plot.Tick{Value: power, Label: strconv.FormatFloat(math.Pow10(int(power)), 'f', -1, 64)})
	}
	return ticks
}
