package explore

import (
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
)

func TestTheValuesThatAVariableIsComparedWith(t *testing.T) {
	for code, want := range map[string]string{
		`if (process.env.MODE === "wire" && kind === "other")`:             "wire",
		`if ("wire" == process.env.MODE)`:                                  "wire",
		`if (["wire", 'all'].includes(process.env.MODE))`:                  "wire all",
		`new Set(["wire", "off"]).has(String(process.env.MODE))`:           "wire",
		`/^(wire|all)$/i.test(process.env.MODE ?? "")`:                     "wire all",
		`process.env.MODE?.includes("http:wire")`:                          "http:wire",
		"switch (process.env.MODE) {\n case 'wire':\n case 'all': log() }": "wire all",
		`if os.environ.get("MODE") in ("wire", "all"):`:                    "wire all",
		`if "wire" in os.environ.get("MODE", ""):`:                         "wire",
		"const level = process.env.MODE;\nif (level !== 'wire') return;":   "wire",
		`log("wire", process.env.MODE)`:                                    "",
	} {
		var sources Sources
		sources.Add(&sandboxscan.Probed{Sources: []sandboxscan.SourceFile{{Text: code}}})
		if got := strings.Join(sources.comparedWith("MODE"), " "); got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}
