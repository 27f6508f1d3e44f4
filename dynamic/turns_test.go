package dynamic

import (
	"slices"
	"sync"
	"testing"
)

func TestRequestsMadeSideBySideAreAnsweredInOrder(t *testing.T) {
	keys := []string{"d", "b", "e", "a", "c"}
	var lock sync.Mutex
	var answered []string
	order := turns{isStill: func(waiting int) bool {
		lock.Lock()
		defer lock.Unlock()
		return waiting+len(answered) == len(keys)
	}}
	var requests sync.WaitGroup
	for _, key := range keys {
		requests.Go(func() {
			order.await(key)
			lock.Lock()
			defer lock.Unlock()
			answered = append(answered, key)
		})
	}
	requests.Wait()
	if !slices.IsSorted(answered) {
		t.Errorf("answered in the order %v", answered)
	}
}
