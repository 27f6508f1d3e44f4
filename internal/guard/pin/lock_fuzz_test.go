package pin

import (
	"crypto/ed25519"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// FuzzLock checks that whatever opens says just what was signed.
func FuzzLock(f *testing.F) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	lock := Lock{Servers: []Entry{{Name: "notes", Runs: []string{"node", "a.js"}, Files: map[string]string{"a.js": "00"}}}}
	signed, err := lock.Sign(key)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(signed))
	f.Add(strings.ReplaceAll(string(signed), "\n", "\r\n"))
	f.Add(strings.Replace(string(signed), "{", `{"servers": [{"name": "other", "version": "2"}], `, 1))
	f.Add(strings.Replace(string(signed), "{", `{"Servers": [], `, 1))
	path := filepath.Join(f.TempDir(), "lock.json")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		opened, err := open(path, key.Public().(ed25519.PublicKey))
		if err != nil && text == string(signed) || err == nil && !reflect.DeepEqual(opened.Servers, lock.Servers) {
			t.Fatalf("got %+v, %v", opened, err)
		}
	})
}
