package compile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	goMod     = "module tool\n\ngo 1.26\n"
	goScratch = "_scratch"
)

// goEnvironment overrides whatever in the user's settings would change a module.
var goEnvironment = []string{
	"GOOS=wasip1", "GOARCH=wasm", "GOWASM=", "GOEXPERIMENT=", "CGO_ENABLED=0",
	"GOFLAGS=-mod=readonly", "GOWORK=off", "GO111MODULE=on",
}

// One go command for all the sources is several times quicker than one each.
var goBuild = []string{"build", "-trimpath", "-buildvcs=false", "-ldflags=-buildid=", "-o", "out/", "./..."}

// findGo fails outright without Go, since there would be next to nothing left to run.
func findGo(ctx context.Context, work string) (compiler, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return compiler{}, errors.New("the tools are built from Go source, and there is no go command on PATH; install Go 1.26 or later")
	}
	if err := errors.Join(os.Mkdir(filepath.Join(work, goScratch), 0o700), os.WriteFile(filepath.Join(work, "go.mod"), []byte(goMod), 0o600)); err != nil {
		return compiler{}, err
	}
	version, err := goCommand(ctx, work, "env", "GOVERSION").Output()
	if err != nil {
		return compiler{}, fmt.Errorf("go env failed (%w); install Go 1.26 or later", err)
	}
	return compiler{
		version:  strings.TrimSpace(string(version)),
		settings: strings.Join(slices.Concat([]string{goMod}, goEnvironment, goBuild), " "),
		compile:  func(ctx context.Context, sources map[string]Unit) error { return compileGo(ctx, work, sources) },
	}, nil
}

func goCommand(ctx context.Context, work string, args ...string) *exec.Cmd {
	cmd := command(ctx, work, "go", args...)
	// With its scratch files in ours, a build that is killed leaves nothing behind.
	cmd.Env = slices.Concat(os.Environ(), goEnvironment, []string{"GOTMPDIR=" + filepath.Join(work, goScratch)})
	return cmd
}

var mainPackage = regexp.MustCompile(`(?m)^\s*package\s+main\b`)

func compileGo(ctx context.Context, work string, sources map[string]Unit) error {
	notAProgram := func(source Unit) error {
		return fmt.Errorf("%s:1: this builds no program; it needs package main, and no build constraint against wasip1", source.Path)
	}
	for key, source := range sources {
		if !mainPackage.Match(source.Code) {
			return notAProgram(source)
		}
		if err := stage(work, key, "main.go", source); err != nil {
			return err
		}
	}
	output, err := goCommand(ctx, work, goBuild...).CombinedOutput()
	if err != nil && stagedPath.Match(output) {
		return buildError("go build", output, sources)
	}
	if err != nil && !strings.Contains(string(output), "matched no packages") {
		return fmt.Errorf("go build failed (%w): %s", err, output)
	}
	for key, source := range sources {
		if _, err := os.Stat(filepath.Join(work, "out", key)); err != nil {
			return notAProgram(source)
		}
	}
	return nil
}
