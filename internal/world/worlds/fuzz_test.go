package worlds_test

import (
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

func FuzzEnvFile(f *testing.F) {
	f.Add([]byte("\ufeffexport A=\"b\\n c\" # d\r\nKEY='e\nf'\nEMPTY=\n"))
	f.Fuzz(func(t *testing.T, content []byte) {
		variables, _ := worlds.ParseEnvFile(content)
		for _, v := range variables {
			if v.Name == "" || strings.ContainsAny(v.Name, "=\x00 \n") || strings.ContainsRune(v.Value, 0) {
				t.Fatalf("no process could be given %+v", v)
			}
		}
	})
}
