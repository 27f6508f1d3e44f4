package conda

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

// A pin is one line of a lock. The tags are those of micromamba's report.
type pin struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Build   string `json:"build"`
	SHA256  string `json:"sha256"`
}

func (p pin) String() string { return p.Name + " " + p.Version + " " + p.Build }

func (p pin) spec() string { return p.Name + "==" + p.Version + "=" + p.Build }

// pinLine admits nothing that micromamba could take for a flag, a channel or a range.
var pinLine = regexp.MustCompile(`^(\w[\w.-]*) +([\w.!+]+) +([\w.+]+) +([0-9a-f]{64})$`)

func parseLock(lock []byte) (pins []pin, err error) {
	for i, line := range strings.Split(string(lock), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		fields := pinLine.FindStringSubmatch(line)
		if fields == nil {
			return nil, fmt.Errorf("line %d of the conda lock is not NAME VERSION BUILD SHA256", i+1)
		}
		pins = append(pins, pin{fields[1], fields[2], fields[3], fields[4]})
	}
	if len(pins) == 0 {
		return nil, errors.New("the conda lock names no package")
	}
	return pins, nil
}

func formatLock(pins []pin) []byte {
	var lines []string
	for _, p := range pins {
		lines = append(lines, p.String()+" "+p.SHA256+"\n")
	}
	slices.Sort(lines)
	return []byte(strings.Join(lines, ""))
}

// Lock solves specs such as "bandit=1.9.2", and returns a lock for [Install]
// that has those packages and all that they depend on.
func Lock(ctx context.Context, specs ...string) ([]byte, error) {
	work, err := os.MkdirTemp("", "sandboxscan-conda-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(work)
	pins, err := create(ctx, work, specs, "--dry-run")
	if err != nil {
		return nil, err
	}
	lock := formatLock(pins)
	_, err = parseLock(lock)
	return lock, err
}
