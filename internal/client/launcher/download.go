package launcher

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

const fetchLimit = 5 * time.Minute

// A downloader is a package manager that we run outside the sandbox.
type downloader struct {
	// name is its program, and howToGet the advice if that is missing.
	name, howToGet string
	command        func(ctx context.Context, args ...string) *exec.Cmd
	// explain makes an error of what a failed run wrote to stderr.
	explain func(what, stderr string) error
}

// run returns the program's stdout. Errors call the packages what.
func (d downloader) run(ctx context.Context, work, what string, args ...string) ([]byte, error) {
	limited, cancel := context.WithTimeout(ctx, fetchLimit)
	defer cancel()
	var stderr bytes.Buffer
	cmd := d.command(limited, args...)
	cmd.Dir, cmd.Stderr = work, &stderr
	stdout, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return nil, unsupported("fetching "+what+" needs "+d.name+", which is not on PATH", d.howToGet)
	case limited.Err() != nil:
		return nil, unsupported(fmt.Sprintf("%s did not fetch %s within %v", d.name, what, fetchLimit), "install it yourself, then scan again")
	case err != nil:
		return nil, d.explain(what, stderr.String())
	}
	return stdout, nil
}

// writeAll writes files, by their paths in a folder of our cache.
func writeAll(folder string, contents map[string]string) error {
	for name, content := range contents {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
			return files.CacheError(err)
		}
	}
	return nil
}
