package twin

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/alias"
	"github.com/sandboxscan/sandboxscan/internal/text/shape"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// A Secret is a secret variable, argument or file of a world. Its twins are
// copies of it that have another value.
type Secret struct {
	Value string
	// Source is as in a finding, and Name is the variable's name or the file's path.
	Source, Name  string
	IsFile, Decoy bool

	index int // in the world's Env, Args or Files
	isArg bool
	// mark, if set, says that it is some of the user's data, and is how the given world has it.
	mark string
	*study
}

// largeTwins is the size past which twins are made anew each time, and a few at a time, to save memory.
const largeTwins = 32 << 20

// A study is what a secret shares with its twins, and with itself in other worlds. Each
// part is worked out when it is first needed, since most files of a data folder are never read.
type study struct {
	original string
	shaping  sync.Once
	shape    *shape.Shape

	// firstTwin is kept if keepsTwin, since every world with this secret needs it.
	keepsTwin bool
	twinning  sync.Once
	firstTwin string
}

// Shape returns the secret's value, with the role of each byte. A twin has the roles of its secret.
func (s *Secret) Shape() shape.Shape {
	s.shaping.Do(func() {
		if s.isArg {
			s.shape = new(shape.OfArgument(s.original))
		} else {
			s.shape = new(shape.Of(s.original, s.IsFile))
		}
	})
	shaped := *s.shape
	shaped.Value = s.Value
	return shaped
}

// Secrets returns a world's secrets that are not blank, the user's before the decoys.
func Secrets(w sandboxscan.World) []*Secret { return secretsOf(w, nil) }

// Secrets is like the function, and shares what is known already of a secret in the tester's first world.
func (t *Tester) Secrets(w sandboxscan.World) []*Secret { return secretsOf(w, t.known) }

func bySource(secrets []*Secret) map[string]*Secret {
	known := make(map[string]*Secret, len(secrets))
	for _, s := range secrets {
		known[s.Source] = s
	}
	return known
}

func secretsOf(w sandboxscan.World, known map[string]*Secret) (secrets []*Secret) {
	hasSmallFiles := worlds.FileBytes(w) <= largeTwins
	add := func(s Secret, value string) {
		s.Value = value
		if old := known[s.Source]; old != nil && old.Value == value {
			s.Source, s.study = old.Source, old.study
		} else {
			s.study = &study{original: value, keepsTwin: !s.IsFile || hasSmallFiles}
		}
		secrets = append(secrets, &s)
	}
	for _, i := range w.SecretArgs {
		if 0 <= i && i < len(w.Args) {
			number := strconv.Itoa(i + 1)
			add(Secret{Source: "arg:" + number, Name: "in argument " + number, index: i, isArg: true}, w.Args[i])
		}
	}
	for _, decoys := range []bool{false, true} {
		for i, v := range w.Env {
			if v.Secret && v.Decoy == decoys {
				add(Secret{Source: v.Source(), Name: v.Name, Decoy: v.Decoy, index: i}, v.Value)
			}
		}
		for i, f := range w.Files {
			if f.Secret && f.Decoy == decoys {
				add(Secret{Source: f.Source(), Name: f.Path, IsFile: true, Decoy: f.Decoy, index: i}, alias.String(f.Content))
			}
		}
	}
	return slices.DeleteFunc(secrets, func(s *Secret) bool { return strings.TrimSpace(s.Value) == "" })
}

// Data returns the user's data in a world's steps and replies, which is twinned as secrets are.
func Data(w sandboxscan.World) (data []*Secret) {
	for _, source := range replies.Data(w) {
		mark := replies.Mark(source)
		data = append(data, &Secret{Value: mark, Source: source, mark: mark, study: &study{original: mark}})
	}
	return data
}

// Shapes returns the shape of each secret.
func Shapes(secrets []*Secret) []shape.Shape {
	shapes := make([]shape.Shape, len(secrets))
	for i, s := range secrets {
		shapes[i] = s.Shape()
	}
	return shapes
}

// twin returns twin number n, from 1, which differs in the bytes first to last, bar
// those that are structure. The values depend on the source, so that two secrets
// with equal values have different twins, and can be told apart.
func (s *Secret) twin(n, first, last int) *Secret {
	series := fnv.New64()
	series.Write([]byte(s.Source))
	twin, shaped := *s, s.Shape()
	twin.Value = shaped.Twin(series.Sum64(), n, func(i int) bool { return first <= i && i <= last && shaped.Role(i) != shape.Structure })
	return &twin
}

// wholeTwins returns twin number n of each secret, which keeps only its structure.
func wholeTwins(secrets []*Secret, n int) (twins []*Secret) {
	for _, s := range secrets {
		twins = append(twins, s.wholeTwin(n))
	}
	return twins
}

func (s *Secret) wholeTwin(n int) *Secret {
	if n != 1 || !s.keepsTwin {
		return s.twin(n, 0, len(s.Value))
	}
	s.twinning.Do(func() { s.firstTwin = s.twin(n, 0, len(s.Value)).Value })
	twin := *s
	twin.Value = s.firstTwin
	return &twin
}

// inGroups divides secrets so that the twins of a group fit in memory together. There is always a first group.
func inGroups(secrets []*Secret) (groups [][]*Secret) {
	start, size := 0, 0
	for i, s := range secrets {
		size += len(s.Value)
		if size > largeTwins && i > start {
			groups, start, size = append(groups, secrets[start:i:i]), i, len(s.Value)
		}
	}
	return append(groups, secrets[start:])
}

// with returns a world that has the twins in place of their secrets.
func with(w sandboxscan.World, twins ...*Secret) sandboxscan.World {
	w = w.Clone()
	for _, s := range twins {
		switch {
		case s.mark != "":
			replies.ReplaceData(&w, s.mark, s.Value)
		case s.IsFile:
			w.Files[s.index].Content = alias.Bytes(s.Value)
		case s.isArg:
			w.Args[s.index] = s.Value
		default:
			w.Env[s.index].Value = s.Value
		}
	}
	return w
}

// without returns a world that lacks the secrets.
func without(w sandboxscan.World, secrets ...*Secret) sandboxscan.World {
	gone := map[string]bool{}
	for _, s := range secrets {
		gone[s.Source] = true
	}
	w = w.Clone()
	w.Env = slices.DeleteFunc(w.Env, func(v sandboxscan.Variable) bool { return gone[v.Source()] })
	w.Files = slices.DeleteFunc(w.Files, func(f sandboxscan.File) bool { return gone[f.Source()] })
	return w
}
