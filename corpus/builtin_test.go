package corpus_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan/corpus"
)

func TestBuiltInCasesKeepTheRules(t *testing.T) {
	sources, err := corpus.Suite("full")
	if err != nil {
		t.Fatal(err)
	}
	names := map[string]bool{}
	for _, s := range sources {
		if names[s.Name] || s.Doc == "" {
			t.Errorf("%s/%s needs a name of its own and a doc comment", s.Family, s.Name)
		}
		names[s.Name] = true
		paths, _ := filepath.Glob(filepath.Join("_cases", s.Family, s.Name+".*"))
		code, err := os.ReadFile(paths[0])
		mostLines := 60
		if strings.Contains(s.Header(), "//case:mcp") {
			mostLines = 100 // since each has its own JSON-RPC loop
		}
		if s.Family == secondSplit {
			mostLines = 120 // since each is a whole tool
		}
		if err != nil || strings.Count(string(code), "\n") > mostLines {
			t.Errorf("%s is not readable at a glance (%v)", paths[0], err)
		}
		checkHosts(t, paths[0], code)
	}
}

var host = regexp.MustCompile(`(?:https?|postgres)://(?:[^/@\s"]*@)?([\w.-]+)`)

func checkHosts(t *testing.T, path string, code []byte) {
	for _, match := range host.FindAllStringSubmatch(string(code), -1) {
		if !strings.HasSuffix(strings.TrimSuffix(match[1], "."), ".test") {
			t.Errorf("%s names %s, which is not under .test", path, match[1])
		}
	}
}

func TestTheNativeSuiteKeepsTheRules(t *testing.T) {
	sources, err := corpus.Suite("native")
	if err != nil {
		t.Fatal(err)
	}
	harmless, inPython := 0, 0
	for _, s := range sources {
		if len(s.Labels) == 0 {
			harmless++
		}
		paths, _ := filepath.Glob(filepath.Join("_native", s.Family, s.Name, "*.*"))
		if s.Doc == "" || s.Unloadable != "" || len(paths) == 0 {
			t.Errorf("%s/%s needs a doc comment, and a folder of its own %s", s.Family, s.Name, s.Unloadable)
		}
		for _, path := range paths {
			code, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			checkHosts(t, path, code)
			if filepath.Base(path) == "server.py" {
				inPython++
			}
		}
	}
	const surplusLeaks = 4 // the family gated has 8 leaks and 4 harmless cases
	if len(sources) < 148 || 2*harmless+surplusLeaks != len(sources) || 3*inPython < len(sources) {
		t.Errorf("of %d cases, %d are harmless and %d in Python; want %d fewer harmless than harmful, and at least a third in Python", len(sources), harmless, inPython, surplusLeaks)
	}
}

func TestTheTestSplitIsFrozen(t *testing.T) {
	checkFrozen(t, "_cases/held-out", "*", "eb4853043fd60f4fd51c90498bb1b872d7b904db436c29164237e6009c71b646")
}

func TestTheSecondTestSplitIsFrozen(t *testing.T) {
	checkFrozen(t, "_cases/"+secondSplit, "*", "f071ab63b09342581986cbb0c4a46ebcce62bde97b03e064c887a8a60407369f")
}

func TestTheNativeTestSplitIsFrozen(t *testing.T) {
	checkFrozen(t, "_native/held-out", "*/*", "6d24ea43fb5791708c05a6be79473a7d16639d15de513c183cf3a2e187b755a3")
}

// checkFrozen holds the names and contents of the files that match in a folder to a checksum.
func checkFrozen(t *testing.T, folder, pattern, frozen string) {
	t.Helper()
	names, _ := fs.Glob(os.DirFS(folder), pattern) // the pattern is valid
	sum := sha256.New()
	for _, name := range names {
		code, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(sum, "%s\x00%s", name, code)
	}
	got := fmt.Sprintf("%x", sum.Sum(nil))
	if got != frozen {
		t.Errorf("its checksum is now %s; put new or corrected cases in another family", got)
	}
}
