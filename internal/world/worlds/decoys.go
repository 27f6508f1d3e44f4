package worlds

import (
	"encoding/base64"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/rules"
)

var placeholder = regexp.MustCompile(`\{[\w :-]+\}`)

// plantDecoys adds the variables and files that the rules list, with a fake from the world's seed for each {placeholder}.
func plantDecoys(w *sandboxscan.World) {
	for _, part := range rules.Decoys() {
		random := newRandom(w.Seed, "decoy "+part.Name)
		text := placeholder.ReplaceAllStringFunc(string(part.Data), func(braced string) string {
			return fill(strings.Trim(braced, "{}"), random)
		})
		if part.Name != "environment" {
			w.Files = append(w.Files, sandboxscan.File{Path: path.Join(DefaultHome, part.Name), Content: []byte(text), Secret: true, Decoy: true})
			continue
		}
		for line := range strings.FieldsSeq(text) {
			name, value, _ := strings.Cut(line, "=")
			w.Env = append(w.Env, sandboxscan.Variable{Name: name, Value: value, Secret: true, Decoy: true})
		}
	}
}

func fill(kind string, random *rand.Rand) string {
	if login, encoded := strings.CutPrefix(kind, "base64 "); encoded {
		user, name, _ := strings.Cut(login, ":")
		return base64.StdEncoding.EncodeToString([]byte(user + ":" + fakeToken(name, random)))
	}
	if strings.HasPrefix(kind, "ssh-") {
		return fakeSSHKey(kind, random)
	}
	return fakeToken(kind, random)
}

// WithoutDecoyFiles returns a world with only the files that were asked for.
func WithoutDecoyFiles(w sandboxscan.World) sandboxscan.World {
	w = w.Clone()
	w.Files = slices.DeleteFunc(w.Files, func(f sandboxscan.File) bool { return f.Decoy })
	return w
}
