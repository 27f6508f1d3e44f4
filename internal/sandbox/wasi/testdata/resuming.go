// Resuming leaves its functions in every way that Go has, and exits with 0 if it came back to each.
package main

import (
	"iter"
	"os"
	"runtime"
	"slices"
	"time"
)

func deep(n int) int {
	if n == 0 {
		runtime.GC()
		return 0
	}
	return 1 + deep(n-1)
}

func survives(fault func()) (count int) {
	for range 2 {
		defer func() {
			if recover() != nil {
				count++
			}
		}()
	}
	fault()
	return 0
}

func main() {
	results := make(chan int)
	go func() { results <- deep(500) }()
	go func() {
		defer func() { results <- 1 }()
		time.Sleep(time.Second)
		runtime.Goexit()
	}()
	next, stop := iter.Pull(slices.Values([]int{2, 3}))
	first, _ := next()
	stop()
	var missing *int
	faults := survives(func() { panic("asked") }) + survives(func() { *missing = first })
	os.Exit(<-results + <-results + first + faults - 505)
}
