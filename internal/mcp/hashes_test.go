package mcp

import "testing"

// Stored locks and baselines hold hashes of these bytes.
func TestCanonicalBytesNeverChange(t *testing.T) {
	document := `{ "b": 0, "😀": [1.50, 1e999], "\uffff": "<\u0041\ud800\u2028` + "\xff" + `", "b": null }`
	want := `{"b":null,"` + "\uffff" + `":"<A` + "\ufffd" + `\u2028` + "\ufffd" + `","😀":[1.50,1e999]}`
	if got := string(Canonical([]byte(document))); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
