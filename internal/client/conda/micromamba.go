package conda

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/base/child"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
)

const timeLimit = 15 * time.Minute

// The folders that micromamba makes in a work folder.
const (
	environmentFolder = "environment"
	downloadsFolder   = "downloads"
)

type report struct {
	Actions struct {
		Link []pin `json:"LINK"`
	} `json:"actions"`
	Log []struct {
		Level   string `json:"level"`
		Message string `json:"message"`
	} `json:"log_history"`
}

// create runs "micromamba create" with its files in a work folder, and returns the packages that it chose.
// The user's settings still apply, since they may name a mirror or a proxy.
func create(ctx context.Context, work string, specs []string, flags ...string) ([]pin, error) {
	limited, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	cmd := child.Command(limited, "micromamba", slices.Concat([]string{
		"create", "--json", "--yes", "--root-prefix", filepath.Join(work, "root"), "--prefix", filepath.Join(work, environmentFolder),
		"--override-channels", "--channel", "conda-forge", "--platform", "linux-64", "--no-pin", "--no-allow-softlinks", "--no-always-softlink",
		// To compile, micromamba would start Python in a way that runs each package's .pth files.
		"--skip-run-link-scripts", "--no-pyc",
	}, flags, []string{"--"}, specs)...)
	cmd.Env = append(cmd.Environ(), "CONDA_PKGS_DIRS="+filepath.Join(work, downloadsFolder))
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	var r report
	unreadable := json.Unmarshal(stdout, &r)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("fetching from conda-forge needs micromamba, which is not on PATH; install micromamba")
	case limited.Err() != nil:
		return nil, fmt.Errorf("micromamba did not finish within %v; check the network", timeLimit)
	case strings.Contains(stderr.String(), "--skip-run-link-scripts"):
		return nil, errors.New("this micromamba cannot skip the scripts of packages; install version 2.9 or later")
	case err != nil || unreadable != nil:
		return nil, fmt.Errorf("micromamba failed: %s; check the network and its settings", r.complaint(stderr.String()))
	}
	return r.Actions.Link, nil
}

// address matches the part of a URL before its file's name, where a mirror's password may stand.
var address = regexp.MustCompile(`\w+://\S*/`)

func (r report) complaint(stderr string) string {
	var parts []string
	for _, entry := range r.Log {
		if entry.Level == "error" || entry.Level == "critical" {
			parts = append(parts, entry.Message)
		}
	}
	if len(parts) == 0 {
		parts = []string{stderr}
	}
	words := strings.Fields(address.ReplaceAllString(strings.Join(parts, "; "), ""))
	return quote.Shorten(strings.Join(words, " "), 300)
}
