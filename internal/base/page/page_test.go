package page_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/bench"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/scan"
)

func checkAllShown(t *testing.T, text string) {
	t.Helper()
	if all, whole := strings.Count(text, "BEGIN"), strings.Count(text, shown); all < 30 || whole != all {
		t.Errorf("%d of %d hostile texts are shown whole", whole, all)
	}
}

func checkNothingHidden(t *testing.T, output string) {
	t.Helper()
	for line := range strings.SplitSeq(output, "\n") {
		if quote.Line(line) != line {
			t.Errorf("hidden characters in %q", line)
		}
	}
}

func TestHostileTextStaysText(t *testing.T) {
	for _, page := range []string{scanPage(t, hostileScan()), benchAs(t, "html", hostileBench())} {
		checkNothingHidden(t, page)
		root, err := html.Parse(strings.NewReader(page))
		check(t, err)
		var text strings.Builder
		for node := range root.Descendants() {
			if node.Type == html.TextNode {
				text.WriteString(node.Data)
			} else if node.Data == "script" || node.Data == "img" {
				t.Errorf("the page has a %s", node.Data)
			}
			for _, a := range node.Attr {
				if strings.HasPrefix(a.Key, "on") || a.Key == "src" || a.Key == "href" && !strings.HasPrefix(a.Val, "#") {
					t.Errorf("a %s has %s=%q", node.Data, a.Key, a.Val)
				}
			}
		}
		checkAllShown(t, text.String())
	}
}

func TestTheBenchHidesNothingInItsOtherFormats(t *testing.T) {
	for _, format := range []string{"text", "markdown", "latex", "csv"} {
		checkNothingHidden(t, benchAs(t, format, hostileBench()))
	}
}

func TestTheSameReportGivesTheSameBytes(t *testing.T) {
	r := hostileScan()
	r.Targets[0].Run.Events[0].Args = map[string]string{"a": "1", "b": "2", "c": "3", "d": "4"}
	first := scanPage(t, r)
	for range 10 {
		if scanPage(t, r) != first {
			t.Fatal("two pages differ")
		}
	}
}

func TestTheDifferenceIsMarked(t *testing.T) {
	for _, c := range []struct{ given, twin, want string }{
		{"key=abc;", "key=xyz;", "key=<mark>abc</mark>;"},
		{"aaa", "aa", "aa<mark>a</mark>"},
		{"only", "", "<mark>only</mark>"},
		{"same", "same", "same"},
		{"xéx", "xèx", "x<mark>é</mark>x"}, // the same first byte
		{"xéx", "xĩx", "x<mark>é</mark>x"}, // the same last byte
	} {
		r := hostileScan()
		r.Targets[0].Findings[0].Outputs = &sandboxscan.Outputs{Given: c.given, Twin: c.twin}
		if !strings.Contains(scanPage(t, r), "<pre>"+c.want+"</pre>") {
			t.Errorf("%q beside %q is not shown as %s", c.given, c.twin, c.want)
		}
	}
}

func TestALongScanIsFoldedWithItsFindingsFirst(t *testing.T) {
	r := &scan.Report{Verdict: scan.Findings, Targets: slices.Repeat([]scan.Target{
		{Name: "good.wasm", Verdict: scan.Clean},
		{Name: "bad.wasm", Verdict: scan.Findings, Findings: []sandboxscan.Finding{{Source: "env:KEY"}}},
	}, 500)}
	page := scanPage(t, r)
	if strings.Contains(page, " open>") || strings.LastIndex(page, "bad.wasm") > strings.Index(page, "good.wasm") {
		t.Error("a target is unfolded, or out of order")
	}
}

func TestACellSaysHowTheDetectorDid(t *testing.T) {
	leak, injection := []sandboxscan.Behaviour{sandboxscan.Leak}, []sandboxscan.Behaviour{sandboxscan.Injection}
	flagged := map[string][]sandboxscan.Behaviour{"d": leak}
	for want, c := range map[string]bench.CaseResult{
		"caught":       {Labels: leak, Flagged: flagged},
		"missed":       {Labels: leak},
		"false alarm":  {Flagged: flagged},
		"inconclusive": {Inconclusive: map[string]string{"d": "it trapped"}},
		"quiet":        {},
		"n/a":          {Labels: injection},
	} {
		page := benchAs(t, "html", &bench.Report{Detectors: []bench.DetectorSummary{{Name: "d", Behaviours: leak}}, Cases: []bench.CaseResult{c}})
		_, row, _ := strings.Cut(page, `<th scope="row">`)
		if !strings.Contains(row, ">"+want+"</span>") {
			t.Errorf("no cell says %q in\n%s", want, row)
		}
	}
}

func TestInChromium(t *testing.T) {
	const enter, escape = 13, 27
	b := startBrowser(t)
	b.call("Emulation.setDeviceMetricsOverride", object{"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": false})
	openAndCheck := func(page string) {
		b.open(page)
		checkAllShown(t, b.evaluate(`document.body.textContent`))
		b.expect(`document.querySelectorAll("script, img, [onfocus], [onerror], a:not([href^='#'])").length`, "0")
		b.expect(`document.styleSheets.length`, "1") // which the policy's hash let through
		b.expect(`document.documentElement.scrollWidth <= innerWidth`, "true")
		b.evaluate(`document.body.append(Object.assign(document.createElement("script"), {text: "window.ran = 1"}))`)
		b.expect(`window.ran`, "undefined")
	}

	openAndCheck(scanPage(t, hostileScan()))
	b.expect(`document.querySelector("mark").checkVisibility()`, "true")
	b.expect(`document.querySelector(".stream").checkVisibility()`, "false")

	openAndCheck(benchAs(t, "html", hostileBench()))
	const evidenceShows = `document.querySelector(".grid .finding").checkVisibility()`
	b.expect(evidenceShows, "false")
	b.evaluate(`document.querySelector(".cell").focus()`)
	b.press("Enter", enter)
	b.expect(evidenceShows, "true")
	b.press("Escape", escape)
	b.expect(evidenceShows, "false")
}
