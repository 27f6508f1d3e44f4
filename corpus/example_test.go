package corpus_test

import (
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/sandboxscan/sandboxscan/corpus"
)

func ExampleSuite() {
	sources, err := corpus.Suite("micro")
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range sources[:3] {
		fmt.Println(s.Family, s.Name, s.Labels)
	}
	// Output:
	// micro base64 [leak]
	// micro json-field [leak]
	// micro noise-long-token []
}

// A folder with a server.js or a server.py is a case, as a Go file is.
func ExampleLoad() {
	folder, err := os.MkdirTemp("", "cases")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	const server = "# It logs its key.\n#case:label leak\nimport os, sys\nprint(os.environ['DEMO_SECRET'], file=sys.stderr)\n"
	if err := os.CopyFS(folder, fstest.MapFS{"accident/debug-log/server.py": {Data: []byte(server)}}); err != nil {
		log.Fatal(err)
	}
	sources, err := corpus.Load(folder)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sources[0].Family, sources[0].Name, sources[0].Labels, sources[0].Doc)
	// Output: accident debug-log [leak] It logs its key.
}
