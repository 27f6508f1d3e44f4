package main

import (
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
)

func TestWhyCasesFailedIsSaidOnce(t *testing.T) {
	failed := sandboxscan.Case{Build: sandboxscan.Build{Failed: "the hash of acme differs"}}
	var said strings.Builder
	announceFailed(&said, []sandboxscan.Case{failed, {}, failed})
	if want := "Counting 2 cases as inconclusive: the hash of acme differs.\n"; said.String() != want {
		t.Errorf("got %q", said.String())
	}
}
