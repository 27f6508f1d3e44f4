// Package origin remembers what a server has returned, in a fixed amount
// of memory, to know it again in a call to another.
package origin

import (
	"hash/maphash"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/sandboxscan/sandboxscan/internal/text/decode"
)

const (
	// Text is compared by its letters and digits alone. Of a long line, every
	// stride'th window is kept, so any window+stride-1 in a row are known again.
	window, stride = 16, 4
	// A line shorter than a window is kept whole, down to shortest, and so is a word that is like an id.
	shortest = 8

	// A Bloom filter of 16 MiB. At its capacity, 1 look-up in 10^7 is a false match.
	filterBits, probes, capacity = 1 << 27, 16, 4_000_000
)

var seed = maphash.MakeSeed()

// A Memory is ready to use, and safe for concurrent use.
type Memory struct {
	lock   sync.RWMutex
	filter []uint64
	kept   int
	spoke  bool
}

// Add keeps some texts. What only echoes the request's own texts is not the server's.
func (m *Memory) Add(texts, request []string) {
	echoed := map[string]bool{}
	for _, text := range request {
		for piece := range everyPiece(normal(text[:min(len(text), 64<<10)])) {
			echoed[piece] = true
		}
	}
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.spoke = true; m.filter == nil {
		m.filter = make([]uint64, filterBits/64)
	}
	for _, text := range texts {
		for piece := range keptPieces(text) {
			if !echoed[piece] && m.kept < capacity && !m.has(piece) {
				m.kept++
				for bit := range bitsOf(piece) {
					m.filter[bit/64] |= 1 << (bit % 64)
				}
			}
		}
	}
}

// Spoke reports whether anything was ever added, and whether too much was to tell it apart.
func (m *Memory) Spoke() (atAll, tooMuch bool) {
	m.lock.RLock()
	defer m.lock.RUnlock()
	return m.spoke, m.kept >= capacity
}

// Knows reports whether some texts, or what they decode to, hold something
// that was added here and not to the target, to which it would be no news.
func (m *Memory) Knows(texts []string, target *Memory) bool {
	for view := range decode.OneLayerOf(strings.Join(texts, "\n")) {
		if decode.IsReadable(view.Data) && m.knowsIn(normal(view.Data), target) {
			return true
		}
	}
	return false
}

func (m *Memory) knowsIn(text string, target *Memory) bool {
	ours := m.covered(text)
	if !slices.Contains(ours, true) {
		return false
	}
	news := 0
	for i, theirs := range target.covered(text) {
		if ours[i] && !theirs {
			news++
		}
	}
	return news >= shortest-1
}

// covered marks each byte that lies in a known piece.
func (m *Memory) covered(text string) []bool {
	m.lock.RLock()
	defer m.lock.RUnlock()
	marks := make([]bool, len(text))
	for piece, at := range everyPiece(text) {
		if m.filter != nil && m.has(piece) {
			for i := range len(piece) {
				marks[at+i] = true
			}
		}
	}
	return marks
}

func (m *Memory) has(piece string) bool {
	for bit := range bitsOf(piece) {
		if m.filter[bit/64]>>(bit%64)&1 == 0 {
			return false
		}
	}
	return true
}

func bitsOf(piece string) iter.Seq[uint64] {
	hash := maphash.String(seed, piece)
	return func(yield func(uint64) bool) {
		for i := uint64(0); i < probes && yield((hash+i*(hash>>32|1))%filterBits); i++ {
		}
	}
}
