package chart

import (
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot/palette/brewer"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// A Heatmap has a fraction in each cell, and is darker where that is larger. It needs a row and a column.
type Heatmap struct {
	Title         string
	Rows, Columns []string
	// Cell returns a fraction whose whole is not zero.
	Cell func(row, column int) (part, whole int)
}

// SVG draws it.
func (h Heatmap) SVG() ([]byte, error) {
	grid := make(shares, len(h.Rows))
	var cells plotter.XYLabels
	for y := range grid {
		for x := range h.Columns {
			part, whole := h.Cell(len(grid)-1-y, x) // rows are drawn from the bottom
			grid[y] = append(grid[y], float64(part)/float64(whole))
			cells.XYs = append(cells.XYs, plotter.XY{X: float64(x), Y: float64(y)})
			cells.Labels = append(cells.Labels, fmt.Sprintf("%d/%d", part, whole))
		}
	}
	blues, err := brewer.GetPalette(brewer.TypeSequential, "Blues", 9)
	if err != nil {
		return nil, err
	}
	heat := plotter.NewHeatMap(grid, blues)
	heat.Min, heat.Max = 0, 1
	fractions, err := plotter.NewLabels(cells)
	if err != nil {
		return nil, err
	}
	for i, cell := range cells.XYs {
		style := &fractions.TextStyle[i]
		useSans(style)
		style.XAlign, style.YAlign = text.XCenter, text.YCenter
		if grid.Z(int(cell.X), int(cell.Y)) > 0.6 {
			style.Color = color.White
		}
	}

	rows, columns := labels(h.Rows), labels(h.Columns)
	slices.Reverse(rows)
	p := newPlot(h.Title)
	p.Add(heat, fractions)
	p.NominalX(columns...)
	p.NominalY(rows...)
	columnWidth := max(50, widest(p.X.Tick.Label, columns)+10)
	return toSVG(p, 40+widest(p.Y.Tick.Label, rows)+columnWidth*vg.Length(len(columns)), vg.Length(70+20*len(rows)), 0)
}

// shares is a grid, by row.
type shares [][]float64

func (s shares) Dims() (columns, rows int) { return len(s[0]), len(s) }
func (s shares) Z(column, row int) float64 { return s[row][column] }
func (s shares) X(column int) float64      { return float64(column) }
func (s shares) Y(row int) float64         { return float64(row) }
