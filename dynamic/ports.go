package dynamic

import (
	"regexp"
	"slices"

	"github.com/sandboxscan/sandboxscan"
)

var databasePorts = []int{3306, 5432, 6379}

var portIsTaken = regexp.MustCompile(`(?i)EADDRINUSE|address already in use`)

// giveWay closes the databases' ports, once, for a tool that may want to listen at one itself.
// It reports whether the run, which had the given ports open, is worth making again.
func (n *native) giveWay(open []int, trace sandboxscan.Trace) bool {
	if !portIsTaken.Match(trace.Stderr) {
		return false
	}
	n.lock.Lock()
	defer n.lock.Unlock()
	n.givingWay.Do(func() {
		for _, port := range databasePorts {
			delete(n.ports, port)
		}
	})
	return slices.ContainsFunc(open, func(port int) bool { return slices.Contains(databasePorts, port) && !n.ports[port] })
}
