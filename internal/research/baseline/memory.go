package baseline

import (
	"context"
	"crypto/sha256"
	"sync"

	"github.com/sandboxscan/sandboxscan/internal/base/timing"
)

// A memory keeps a scanner's alerts for each file, since cases made from one package differ in few files.
type memory struct {
	lock  sync.Mutex
	known map[fileKey]place
}

type fileKey struct {
	shownAs string
	hash    [sha256.Size]byte
}

// A batch is the files of one run of the scanner. Whoever uses a part of it is charged all its time.
type batch struct {
	inputs []input
	alerts timing.Shared[[][]alert]
}

type place struct {
	batch *batch
	index int
}

// A scanFunc returns the alerts of each input.
type scanFunc func(context.Context, []input) ([][]alert, error)

// alerts is scan, but runs it only on the files that it has not had.
func (m *memory) alerts(ctx context.Context, inputs []input, scan scanFunc) ([][]alert, error) {
	places, own := m.place(inputs)
	all := make([][]alert, len(inputs))
	for i, p := range places {
		alerts, err := p.batch.run(ctx, scan)
		if err == nil {
			all[i] = alerts[p.index]
			continue
		}
		m.forget(p.batch)
		if p.batch == own {
			return nil, err
		}
		// The fault may lie with a file of another tool.
		return scan(ctx, inputs)
	}
	return all, nil
}

func (b *batch) run(ctx context.Context, scan scanFunc) ([][]alert, error) {
	return b.alerts.Get(ctx, func(ctx context.Context) ([][]alert, error) {
		alerts, err := scan(ctx, b.inputs)
		if ctx.Err() == nil {
			b.inputs = nil // they are large, and needed no more
		}
		return alerts, err
	})
}

// place returns where each input's alerts are, and a new batch for those that had no place.
func (m *memory) place(inputs []input) (places []place, own *batch) {
	var keys []fileKey
	for _, in := range inputs {
		keys = append(keys, fileKey{in.shownAs, sha256.Sum256(in.content)})
	}
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.known == nil {
		m.known = map[fileKey]place{}
	}
	own = &batch{}
	for i, key := range keys {
		if m.known[key].batch == nil {
			m.known[key] = place{own, len(own.inputs)}
			own.inputs = append(own.inputs, inputs[i])
		}
		places = append(places, m.known[key])
	}
	return places, own
}

func (m *memory) forget(failed *batch) {
	m.lock.Lock()
	defer m.lock.Unlock()
	for key, p := range m.known {
		if p.batch == failed {
			delete(m.known, key)
		}
	}
}
