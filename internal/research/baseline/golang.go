package baseline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/sandboxscan/sandboxscan/internal/base/child"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

// fromGo returns a release that is built from a Go package, with the pins NAME.mod and NAME.sum.
func fromGo(version, name, pkg string) release {
	names := []string{name + ".mod", name + ".sum"}
	return release{version, names, func(ctx context.Context) (program, error) {
		cache, err := files.CacheFolder("baselines")
		if err != nil {
			return program{}, files.CacheError(err)
		}
		folder := filepath.Join(cache, name+"-"+digestOfPins(names...))
		err = files.Provide(folder, []string{name}, func(work string) (string, error) {
			return filepath.Join(work, builtFolder), buildGo(ctx, name, pkg, work)
		})
		return newProgram(filepath.Join(folder, name), []string{folder}), err
	}}
}

const builtFolder = "built"

// buildGo puts a binary in the work folder's builtFolder. Without cgo, a build runs no code of any module.
func buildGo(ctx context.Context, name, pkg, work string) error {
	err := errors.Join(os.WriteFile(filepath.Join(work, "go.mod"), pinned(name+".mod"), 0o600), os.WriteFile(filepath.Join(work, "go.sum"), pinned(name+".sum"), 0o600))
	if err != nil {
		return files.CacheError(err)
	}
	cmd := child.Command(ctx, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", filepath.Join(builtFolder, name), pkg)
	cmd.Dir = work
	cmd.Env = append(cmd.Environ(), "CGO_ENABLED=0", "GOOS=", "GOARCH=", "GOFLAGS=-mod=readonly", "GOWORK=off", "GO111MODULE=on")
	output, err := cmd.CombinedOutput()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("building it needs go, which is not on PATH; install Go 1.26 or later")
	case err != nil:
		return fmt.Errorf("go build failed: %s", goComplaint(output))
	}
	return nil
}

// goComplaint prefers the line that names a module whose hash differs to the advice after it.
func goComplaint(output []byte) string {
	if line := mismatch.Find(output); line != nil {
		return string(line)
	}
	return complaint(output)
}

var mismatch = regexp.MustCompile(`verifying .*: checksum mismatch`)
