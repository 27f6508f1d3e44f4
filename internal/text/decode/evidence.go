package decode

import (
	"math"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/text/shape"
)

// A piece is a stretch of one secret.
type piece struct {
	secret int
	sandboxscan.Span
}

// bits estimates how surprising it is to see the piece. It errs low: letters
// of one case may be a word, and a run such as "abcd" says next to nothing.
func (p piece) bits(secret shape.Shape) float64 {
	const (
		enough     = 256 // bytes, beyond which there is no doubt
		perRunByte = 0.25
	)
	end := min(p.Last+1, p.First+enough)
	if !slices.Contains(secret.Roles[p.First:end], shape.Content) {
		return 0
	}
	var surprising []byte
	bits := 0.0
	for i := p.First; i < end; i++ {
		switch b := secret.Value[i]; {
		case secret.Roles[i] == shape.Structure:
		case i > p.First && b-secret.Value[i-1] <= 1:
			bits += perRunByte
		default:
			surprising = append(surprising, b)
		}
	}
	bits += float64(len(surprising)) * bitsPerByte(surprising)
	if p.First > 0 && p.Last < len(secret.Value)-1 {
		bits -= math.Log2(float64(len(secret.Value))) // a piece from the middle could have started anywhere
	}
	return bits
}

// bitsPerByte guesses a text's alphabet: a word, a number, hex or mixed letters, or a random token.
func bitsPerByte(text []byte) float64 {
	var hasDigit, hasLower, hasUpper, hasOther bool
	allHex := true
	for _, b := range text {
		isDigit, isLower, isUpper := '0' <= b && b <= '9', 'a' <= b && b <= 'z', 'A' <= b && b <= 'Z'
		hasDigit, hasLower, hasUpper = hasDigit || isDigit, hasLower || isLower, hasUpper || isUpper
		hasOther, allHex = hasOther || !isDigit && !isLower && !isUpper, allHex && hexDigits[b] != 0
	}
	switch {
	case !hasDigit && !hasOther && !(hasLower && hasUpper):
		return 2.5
	case !hasLower && !hasUpper && !hasOther:
		return 3.3
	case allHex || !hasDigit:
		return 4
	}
	return 5.5
}
