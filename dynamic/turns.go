package dynamic

import (
	"slices"
	"sync"
	"time"
)

// turns has requests that a server makes side by side answered one at a time, in
// a fixed order. Otherwise the order of what it prints would differ from run to run.
type turns struct {
	// isStill reports whether the server can do nothing until one of so many requests is answered.
	isStill func(waiting int) bool

	lock    sync.Mutex
	waiting []string
	// missed counts the turns in a row that came only because the server never stood still.
	missed int
	since  time.Time
}

// await returns when the server stands still, and no request with a lesser key is waiting.
func (t *turns) await(key string) {
	t.lock.Lock()
	defer t.lock.Unlock()
	t.waiting, t.since = append(t.waiting, key), time.Now()
	for pause := 50 * time.Microsecond; !t.isTurnOf(key); pause = min(2*pause, time.Millisecond) {
		t.lock.Unlock()
		time.Sleep(pause)
		t.lock.Lock()
	}
	i := slices.Index(t.waiting, key)
	t.waiting, t.since = slices.Delete(t.waiting, i, i+1), time.Now()
}

func (t *turns) isTurnOf(key string) bool {
	const patience, mostMissed, mostWaiting = 500 * time.Millisecond, 3, 64
	switch {
	case t.missed >= mostMissed || len(t.waiting) > mostWaiting:
	case key != slices.Min(t.waiting):
		return false
	case t.isStill(len(t.waiting)):
		t.missed = 0
	case time.Since(t.since) > patience:
		t.missed++
	default:
		return false
	}
	return true
}
