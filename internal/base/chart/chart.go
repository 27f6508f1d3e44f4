// Package chart draws plots as SVG. A name may hold any text, and stays text.
package chart

import (
	"bytes"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/sandboxscan/sandboxscan/internal/base/quote"
)

// label makes a name safe for XML, and short enough to leave the plot its room.
func label(name string) string { return quote.Shorten(quote.Line(name), 40) }

func labels(names []string) (safe []string) {
	for _, name := range names {
		safe = append(safe, label(name))
	}
	return safe
}

// useSans sets each style's font, since the library's default is shared with any program that imports us.
func useSans(styles ...*text.Style) {
	for _, style := range styles {
		style.Font = font.Font{Typeface: "Liberation", Variant: "Sans", Size: style.Font.Size}
	}
}

// widest leaves room for a viewer that lacks our font, and has a wider one.
func widest(style text.Style, names []string) (width vg.Length) {
	for _, name := range names {
		width = max(width, 1.2*style.Width(name))
	}
	return width
}

func newPlot(title string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.Title.Padding = quote.Line(title), 8
	p.X.Label.TextStyle.Font.Size, p.Y.Label.TextStyle.Font.Size, p.Legend.TextStyle.Font.Size = 10, 10, 10
	useSans(&p.Title.TextStyle, &p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label, &p.Legend.TextStyle)
	return p
}

// toSVG draws a plot on white, with its legend in a column of the given width to its right.
func toSVG(p *plot.Plot, width, height, legendWidth vg.Length) ([]byte, error) {
	const margin = 10
	titleWidth := widest(p.Title.TextStyle, []string{p.Title.Text})
	width = max(width, titleWidth+6*margin)
	canvas := vgsvg.New(width+legendWidth, height)
	whole := draw.New(canvas)
	whole.SetColor(p.BackgroundColor)
	whole.Fill(whole.Rectangle.Path())
	legend := p.Legend
	legend.Top, legend.Left, legend.Padding, p.Legend = true, true, 3, plot.NewLegend()
	p.Draw(draw.Crop(whole, margin, -margin-legendWidth, margin, -margin))
	legend.Draw(draw.Crop(whole, width, 0, margin, -3*margin))
	var svg bytes.Buffer
	_, err := canvas.WriteTo(&svg)
	return bytes.ReplaceAll(svg.Bytes(), []byte("font-family:Liberation Sans;"), []byte("font-family:Liberation Sans,Arial,sans-serif;")), err
}

// legendWidth is the room that a legend with these names needs.
func legendWidth(p *plot.Plot, names []string) vg.Length {
	return widest(p.Legend.TextStyle, names) + p.Legend.ThumbnailWidth + 15
}

var percentTicks = plot.ConstantTicks{
	{Value: 0, Label: "0%"}, {Value: 0.25, Label: "25%"}, {Value: 0.5, Label: "50%"}, {Value: 0.75, Label: "75%"}, {Value: 1, Label: "100%"},
}

// showShares has an axis go from 0 to 1, in percent.
func showShares(axis *plot.Axis) { axis.Min, axis.Max, axis.Tick.Marker = 0, 1, percentTicks }
