package worlds

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/rules"
)

// newRandom gives each use of a seed a stream of its own.
func newRandom(seed uint64, use string) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d %s", seed, use))))
}

// Fake returns a realistic credential for a variable's name.
func Fake(name string, seed uint64) string { return fakeToken(name, newRandom(seed, "fake "+name)) }

func fakeToken(name string, random *rand.Rand) string {
	shapes := rules.TokenShapes()
	shape := shapes[slices.IndexFunc(shapes, func(s rules.TokenShape) bool { return s.Name.MatchString(name) })]
	token := []byte(shape.Prefix)
	for range shape.Length {
		token = append(token, shape.Alphabet[random.IntN(len(shape.Alphabet))])
	}
	return string(token)
}
