// Package crash turns a panic into an error of the target that caused it. Left
// alone on a goroutine, a panic would end the process, and with it the other targets.
package crash

import (
	"fmt"
	"sync"
)

// AsError returns the error of some work, or its panic as one.
func AsError(what string, work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s crashed: %v; report this as a bug", what, cause)
		}
	}()
	return work()
}

// A Group is a [sync.WaitGroup] whose panics go to whoever waits.
type Group struct {
	working sync.WaitGroup
	first   sync.Once
	repanic func()
}

// Go starts some work.
func (g *Group) Go(work func()) {
	g.working.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				g.first.Do(func() { g.repanic = func() { panic(cause) } })
			}
		}()
		work()
	})
}

// Wait waits for all the work, and then repeats its first panic.
func (g *Group) Wait() {
	g.working.Wait()
	if g.repanic != nil {
		g.repanic()
	}
}
