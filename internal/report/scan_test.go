package report

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/scan"
)

func text(t *testing.T, r *scan.Report, palette Palette) string {
	t.Helper()
	var out strings.Builder
	if err := Scan(&out, r, sandboxscan.Detector{}, palette); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestOnlyVerdictsAndNewFindingsAreColoured(t *testing.T) {
	r := &scan.Report{Verdict: scan.Findings, Targets: []scan.Target{
		{Name: "a.wasm", Verdict: scan.Clean},
		{
			Name: "b.wasm", Verdict: scan.Findings, Run: &scan.Run{Stdout: red + "clean" + reset}, Tried: "warning rug-pull: imitated",
			Findings: []sandboxscan.Finding{
				{Severity: sandboxscan.Error, Rule: "secret-leak", Accepted: true},
				{Severity: sandboxscan.Warning, Rule: "rug-pull", Message: "error"},
			},
		},
	}}
	got := regexp.MustCompile("\x1b.*?\x1b\\[0m").FindAllString(text(t, r, Colours), -1)
	if want := []string{red + "findings" + reset, green + "clean" + reset, red + "findings" + reset, yellow + "warning" + reset}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if plain := text(t, r, nil); strings.Contains(plain, "\x1b") {
		t.Errorf("with no palette: %q", plain)
	}
}

func TestASecretIsSuggestedOnlyOutsideConfigs(t *testing.T) {
	for _, c := range []struct {
		launch scan.Launch
		want   bool
	}{{scan.Launch{File: "a#1.wasm"}, true}, {scan.Launch{File: "mcp.json", Entry: "notes"}, false}} {
		r := &scan.Report{Verdict: scan.Clean, Targets: []scan.Target{{Verdict: scan.Clean, Run: &scan.Run{}, Launch: c.launch}}}
		r.Identify(sandboxscan.World{}, nil)
		var page strings.Builder
		if err := HTML(&page, r); err != nil {
			t.Fatal(err)
		}
		for _, written := range []string{text(t, r, nil), page.String()} {
			if strings.Contains(written, "--secret") != c.want {
				t.Errorf("%s gives:\n%s", c.launch.File, written)
			}
		}
	}
}

func TestANativeReportSaysWhereDataGoesAndNothingOfModules(t *testing.T) {
	server := &scan.Server{Revision: "1", Isolation: []string{"seccomp"}, Package: sandboxscan.Package{Name: "acme-mcp"}, Destinations: []sandboxscan.Destination{
		{Host: "api.acme.test", Role: "service", Why: "the reason", Secrets: []string{"env:ACME_KEY"}, Arguments: []string{"argument:find.text"}},
	}}
	r := &scan.Report{Verdict: scan.Clean, Targets: []scan.Target{{Verdict: scan.Clean, Run: &scan.Run{}, Server: server, Coverage: &sandboxscan.Reach{Bytes: 4, Ran: 3}}}}
	var plain, page strings.Builder
	if err := errors.Join(Scan(&plain, r, sandboxscan.Detector{Doc: "It reads the module."}, nil), HTML(&page, r)); err != nil {
		t.Fatal(err)
	}
	for _, written := range []string{plain.String(), page.String()} {
		for _, want := range []string{"acme-mcp", "api.acme.test", "the reason", "env:ACME_KEY", "argument:find.text", "that was loaded, 75% ran"} {
			if !strings.Contains(written, want) || strings.Contains(written, "module") {
				t.Fatalf("want %q, and nothing of a module, in:\n%s", want, written)
			}
		}
	}
}
