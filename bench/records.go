package bench

import (
	"strconv"

	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

// tableRecords has a row of CSV for each confusion table. An undefined value is empty.
func (r *Report) tableRecords() table.Table {
	out := table.Table{Header: []string{"apart", "detector", "behaviour", "tp", "fp", "fn", "tn", "inconclusive"}}
	for _, name := range []string{"recall", "precision", "false_positive_rate", "false_negative_rate"} {
		out.Header = append(out.Header, name, name+"_low", name+"_high")
	}
	out.Header = append(out.Header, "f1", "mcc", "mean_recall", "mean_false_positive_rate")
	for _, set := range r.sets() {
		for _, t := range set.Tables {
			row := append([]string{set.Name, t.Detector, string(t.Behaviour)}, numbers(t.TP, t.FP, t.FN, t.TN, t.Inconclusive)...)
			for _, rate := range []*Rate{t.Recall, t.Precision, t.FalsePositiveRate, t.FalseNegativeRate} {
				if rate == nil {
					row = append(row, "", "", "")
				} else {
					row = append(row, field(&rate.Value), field(&rate.Low), field(&rate.High))
				}
			}
			out.Add(append(row, field(t.F1), field(t.MCC), field(t.MeanRecall), field(t.MeanFalsePositiveRate))...)
		}
	}
	return out
}

func field(value *float64) string { return formatOr("", "%.4f", value) }

// caseRecords has a row of CSV for each case and detector.
func (r *Report) caseRecords() table.Table {
	out := table.Table{Header: []string{"apart", "family", "case", "labels", "detector", "flagged", "runs", "inconclusive"}}
	for _, set := range r.sets() {
		for _, c := range set.Cases {
			for _, d := range r.Detectors {
				out.Add(set.Name, c.Family, c.Name, table.WordsOrNone(c.Labels), d.Name, table.WordsOrNone(c.Flagged[d.Name]), strconv.Itoa(c.Runs[d.Name]), c.Inconclusive[d.Name])
			}
		}
	}
	return out
}
