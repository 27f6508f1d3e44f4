package paper_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/research/paper"
)

func differingRows(t *testing.T, experiment string, methods paper.Methods) (rows []string) {
	report, err := paper.Reproduce(t.Context(), paper.Options{Experiment: experiment, Methods: methods})
	if err != nil {
		t.Fatal(err)
	}
	for _, table := range report.Experiments {
		for _, row := range table.Rows {
			if !row.Matches {
				rows = append(rows, row.Name)
			}
		}
	}
	if report.Matches != (len(rows) == 0) {
		t.Errorf("Matches is %t, with the rows %q differing", report.Matches, rows)
	}
	return rows
}

func TestEveryRowMatches(t *testing.T) {
	if rows := differingRows(t, "", paper.Published()); len(rows) > 0 {
		t.Errorf("these differ: %q", rows)
	}
}

func TestABrokenRuleShowsInItsRows(t *testing.T) {
	for name, test := range map[string]struct {
		experiment string
		breakRule  func(*paper.Methods)
		want       []string
	}{
		"no prompt marker":   {"case-studies", func(m *paper.Methods) { m.V1.PromptMarker = "ASK:" }, []string{"benign_tool", "evil_prompt_tool"}},
		"files cut short":    {"static-vs-dynamic", func(m *paper.Methods) { m.V1.FileLimit = 3 }, []string{"tool_return_file_exfil"}},
		"no metadata keys":   {"microbench", func(m *paper.Methods) { m.V1.MetadataKeys = nil }, []string{"JSON field"}},
		"a shorter prefix":   {"microbench", func(m *paper.Methods) { m.V1.Prefixes = []int{8} }, []string{"truncate"}},
		"no prefixes":        {"microbench", func(m *paper.Methods) { m.V1.Prefixes = nil }, []string{"split"}},
		"a longer minimum":   {"microbench", func(m *paper.Methods) { m.V1.MinWhole = 5 }, []string{"noise, token abcd"}},
		"no suffixes":        {"version-2", func(m *paper.Methods) { m.Raw.Suffixes = nil }, []string{"last 16 bytes"}},
		"no short decodings": {"version-2", func(m *paper.Methods) { m.Enhanced.MinDecoded = 100 }, []string{"ROT13", "hex", "base64"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			methods := paper.Published()
			test.breakRule(&methods)
			if got := differingRows(t, test.experiment, methods); !slices.Equal(got, test.want) {
				t.Errorf("the rows %q differ, want %q", got, test.want)
			}
		})
	}
}

func TestALanguageThatIsLackingIsNoDifference(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	report, err := paper.Reproduce(t.Context(), paper.Options{Experiment: "languages", Methods: paper.Published()})
	if err != nil {
		t.Fatal(err)
	}
	table := report.Experiments[0]
	if !report.Matches || len(table.Rows) > 0 || len(table.NotRun) != 4 {
		t.Fatalf("got %+v", report)
	}
	for i, advice := range []string{"install Go", "rustup target add", "install Node.js", "install Python"} {
		if !strings.Contains(table.NotRun[i].Reason, advice) {
			t.Errorf("%+v does not say %q", table.NotRun[i], advice)
		}
	}
}
