package twin

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/text/shape"
)

// A Secret is a secret variable, argument or file of a world.
type Secret struct {
	shape.Shape
	// Source is as in a finding, and Name is the variable's name or the file's path.
	Source, Name  string
	IsFile, Decoy bool

	index int // in the world's Env, Args or Files
	isArg bool
}

// Secrets returns those that are not blank, the user's before the decoys.
func Secrets(w sandboxscan.World) []*Secret { return secretsOf(w, nil) }

// secretsOf saves working out the shape of a secret that is known already.
func secretsOf(w sandboxscan.World, known []*Secret) (secrets []*Secret) {
	shapes := map[string]shape.Shape{}
	for _, s := range known {
		shapes[s.Source] = s.Shape
	}
	shapeOf := func(source, value string, isFile bool) shape.Shape {
		if shapes[source].Value == value {
			return shapes[source]
		}
		return shape.Of(value, isFile)
	}
	for _, i := range w.SecretArgs {
		if number := strconv.Itoa(i + 1); 0 <= i && i < len(w.Args) && strings.TrimSpace(w.Args[i]) != "" {
			secrets = append(secrets, &Secret{Shape: shape.OfArgument(w.Args[i]), Source: "arg:" + number, Name: "in argument " + number, index: i, isArg: true})
		}
	}
	for _, decoys := range []bool{false, true} {
		for i, v := range w.Env {
			if v.Secret && v.Decoy == decoys && strings.TrimSpace(v.Value) != "" {
				secrets = append(secrets, &Secret{shapeOf(v.Source(), v.Value, false), v.Source(), v.Name, false, v.Decoy, i, false})
			}
		}
		for i, f := range w.Files {
			if content := string(f.Content); f.Secret && f.Decoy == decoys && strings.TrimSpace(content) != "" {
				secrets = append(secrets, &Secret{shapeOf(f.Source(), content, true), f.Source(), f.Path, true, f.Decoy, i, false})
			}
		}
	}
	return secrets
}

// Shapes returns the shape of each secret.
func Shapes(secrets []*Secret) []shape.Shape {
	shapes := make([]shape.Shape, len(secrets))
	for i, s := range secrets {
		shapes[i] = s.Shape
	}
	return shapes
}

// twin has a series of its own for each secret, so that two equal ones can be told apart.
func (s *Secret) twin(n int, chosen func(offset int) bool) string {
	series := fnv.New64()
	series.Write([]byte(s.Source))
	return s.Twin(series.Sum64(), n, chosen)
}

// wholeTwin differs in all but structure.
func (s *Secret) wholeTwin(n int) string {
	return s.twin(n, func(i int) bool { return s.Roles[i] != shape.Structure })
}

// with returns a world in which the secrets have other values.
func with(w sandboxscan.World, secrets []*Secret, value func(*Secret) string) sandboxscan.World {
	w = w.Clone()
	for _, s := range secrets {
		switch {
		case s.IsFile:
			w.Files[s.index].Content = []byte(value(s))
		case s.isArg:
			w.Args[s.index] = value(s)
		default:
			w.Env[s.index].Value = value(s)
		}
	}
	return w
}

// without returns a world that lacks the secrets.
func without(w sandboxscan.World, secrets []*Secret) sandboxscan.World {
	gone := map[string]bool{}
	for _, s := range secrets {
		gone[s.Source] = true
	}
	w = w.Clone()
	w.Env = slices.DeleteFunc(w.Env, func(v sandboxscan.Variable) bool { return gone[v.Source()] })
	w.Files = slices.DeleteFunc(w.Files, func(f sandboxscan.File) bool { return gone[f.Source()] })
	return w
}
