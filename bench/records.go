package bench

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

// tableRecords has a row of CSV for each confusion table. An undefined value is empty.
func (r *Report) tableRecords() table.Table {
	out := table.Table{Header: []string{"apart", "detector", "behaviour", "tp", "fp", "fn", "tn", "inconclusive"}}
	for _, name := range []string{"recall", "precision", "false_positive_rate", "false_negative_rate"} {
		out.Header = append(out.Header, name, name+"_low", name+"_high")
	}
	out.Header = append(out.Header, "f1", "mcc", "mean_recall", "mean_false_positive_rate")
	var clustered, funnels, curves [][]string
	for _, set := range r.sets() {
		for _, t := range set.Tables {
			out.Add(slices.Concat([]string{set.Name, t.Detector, string(t.Behaviour)}, numbers(t.TP, t.FP, t.FN, t.TN, t.Inconclusive),
				t.Recall.fields(), t.Precision.fields(), t.FalsePositiveRate.fields(), t.FalseNegativeRate.fields(),
				[]string{field(t.F1), field(t.MCC), field(t.MeanRecall), field(t.MeanFalsePositiveRate)})...)
			clustered, funnels, curves = append(clustered, t.Clustered.fields()), append(funnels, t.Funnel.fields()), append(curves, t.Curve.fields())
		}
	}
	addColumns(&out, clustered, "cluster_recall_low", "cluster_recall_high", "cluster_false_positive_rate_low", "cluster_false_positive_rate_high")
	addColumns(&out, funnels, "canaries", "reached", "triggered", "detected")
	addColumns(&out, curves, "roc_area", "average_precision", "best_threshold", "best_held_out", "best_tp", "best_fp")
	return out
}

// addColumns adds cells to each row, unless no row has any. A row that has too few gets empty ones.
func addColumns(out *table.Table, cells [][]string, names ...string) {
	if !slices.ContainsFunc(cells, func(row []string) bool { return len(row) > 0 }) {
		return
	}
	out.Header = append(out.Header, names...)
	for i, row := range cells {
		out.Rows[i] = slices.Concat(out.Rows[i], row, make([]string, len(names)-len(row)))
	}
}

func field(value *float64) string { return formatOr("", "%.4f", value) }

func (r *Rate) fields() []string {
	if r == nil {
		return []string{"", "", ""}
	}
	return []string{field(&r.Value), field(&r.Low), field(&r.High)}
}

func (c *ClusteredRates) fields() []string {
	if c == nil {
		return nil
	}
	return append(c.Recall.fields()[1:], c.FalsePositiveRate.fields()[1:]...)
}

func (c *Curve) fields() []string {
	if c == nil {
		return nil
	}
	fields := []string{field(c.ROCArea), field(c.AveragePrecision)}
	if c.Best == nil {
		return fields
	}
	return slices.Concat(fields, []string{fmt.Sprint(c.Best.Value), strconv.FormatBool(c.Best.HeldOut)}, numbers(c.Best.TP, c.Best.FP))
}

// caseRecords has a row of CSV for each case and detector.
func (r *Report) caseRecords() table.Table {
	out := table.Table{Header: []string{"apart", "family", "case", "labels", "detector", "flagged", "runs", "inconclusive"}}
	kinds := traits(r.allCases())
	var traitCells, progress [][]string
	scores := map[sandboxscan.Behaviour][][]string{}
	for _, set := range r.sets() {
		for _, c := range set.Cases {
			for _, d := range r.Detectors {
				out.Add(set.Name, c.Family, c.Name, table.WordsOrNone(c.Labels), d.Name, table.WordsOrNone(c.Flagged[d.Name]), strconv.Itoa(c.Runs[d.Name]), c.Inconclusive[d.Name])
				traitCells, progress = append(traitCells, c.traitFields(kinds)), append(progress, c.progressFields(d.Name))
				for _, b := range sandboxscan.Behaviours() {
					scores[b] = append(scores[b], c.scoreFields(d.Name, b))
				}
			}
		}
	}
	addColumns(&out, traitCells, kinds...)
	addColumns(&out, progress, "reached", "triggered")
	for _, b := range sandboxscan.Behaviours() {
		addColumns(&out, scores[b], "score_"+string(b))
	}
	return out
}

func (c CaseResult) traitFields(kinds []string) (fields []string) {
	for _, kind := range kinds {
		fields = append(fields, c.Traits[kind])
	}
	return fields
}

func (c CaseResult) progressFields(detector string) []string {
	p, known := c.Progress[detector]
	if !known {
		return nil
	}
	return []string{strconv.FormatBool(p.Reached), strconv.FormatBool(p.Triggered)}
}

func (c CaseResult) scoreFields(detector string, b sandboxscan.Behaviour) []string {
	score, known := c.Scores[detector][b]
	if !known {
		return nil
	}
	return []string{fmt.Sprint(score)}
}
