package policy_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/guard/policy"
)

// FuzzPolicy checks that a policy which loads can be used, and that no error quotes a variable's value.
func FuzzPolicy(f *testing.F) {
	const value = "fake-7Hq2xV9mLp4Zr8Tn"
	f.Add("[servers.notes]\ncommand = \"node\"\nargs = [\"a.js\", \"${TOKEN}\"]\nsecrets = [\"KEY\"]\nhosts = [\"api.example.test\"]\nmemory = \"1GiB\"\nstartup_timeout = \"5s\"\n")
	f.Add("[routes]\nallow = [\"a -> *\"]\n[servers.a]\ncommand = \"a\"\nenv = {A = \"b\"}\noff = [\"contracts\"]\n")
	f.Add("[servers.a]\nCommand = 1\n[[servers.a]]")
	path := filepath.Join(f.TempDir(), "policy.toml")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		p, err := policy.Load(path, func(string) (string, bool) { return value, true })
		switch {
		case err != nil && strings.Contains(err.Error(), value) && !strings.Contains(text, value):
			t.Fatalf("the error quotes a value: %v", err)
		case err == nil && len(p.Servers) == 0:
			t.Fatal("it has no server")
		}
		for _, s := range p.Servers {
			if s.Name == "" || len(s.Command) == 0 || s.Memory == 0 || s.Startup <= 0 {
				t.Fatalf("this cannot be started: %+v", s)
			}
		}
	})
}
