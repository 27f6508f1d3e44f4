package corpus

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func FuzzDirectives(f *testing.F) {
	f.Add("// Doc.\n//case:label leak injection\n//case:secret A=\"b\\n\"\n//case:env K=V\n//case:unset DEMO_SECRET\n//case:file a/b=c\n//case:arg x\n//case:stdin hi\n")
	f.Add("//case:label none\n//case:mcp\n//case:apart test\n//case:paper\npackage main\n")
	f.Fuzz(func(t *testing.T, text string) {
		s := Source{path: "a.go"}
		if err := s.parse(text); err != nil {
			if !strings.HasPrefix(err.Error(), "a.go") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		// An exported case must mean what its source does.
		exported := Source{path: "a.go"}
		err := exported.parse(s.Header())
		want, _ := s.toCase(0)
		if got, _ := exported.toCase(0); err != nil || !reflect.DeepEqual(got.World, want.World) || !slices.Equal(got.Labels, want.Labels) {
			t.Fatalf("its header %q reads otherwise (%v)", s.Header(), err)
		}
	})
}
