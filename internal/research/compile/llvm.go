package compile

import (
	"context"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A toolchain is a compiler that takes one file at a time.
type toolchain struct {
	program, file string
	// targets are tried in turn, since WASI preview 1 was renamed.
	targets []string
	flags   []string
	// probe is built to find out whether the WASI libraries and linker are there.
	probe  string
	advice notInstalled
}

var clang = toolchain{
	program: "clang", file: "main.c", targets: []string{"wasm32-wasi", "wasm32-wasip1"},
	flags:  []string{"-O2", "-Wl,--strip-debug"},
	probe:  "#include <stdio.h>\nint main(void) { return puts(\"\"); }\n",
	advice: "C needs clang with a WASI libc (Debian: clang lld wasi-libc libclang-rt-dev-wasm32)",
}

var rustc = toolchain{
	program: "rustc", file: "main.rs", targets: []string{"wasm32-wasip1", "wasm32-wasi"},
	flags:  []string{"--edition=2021", "-O", "-Cstrip=debuginfo"},
	probe:  "fn main() {}\n",
	advice: "Rust needs rustc with a WASI target (rustup target add wasm32-wasip1, or Debian: rustc libstd-rust-dev-wasm32 lld)",
}

// find tries each copy of the program on PATH, as the first often lacks WASI.
func (t toolchain) find(ctx context.Context, work string) (compiler, error) {
	if err := os.Mkdir(filepath.Join(work, "out"), 0o700); err != nil {
		return compiler{}, err
	}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		program, err := exec.LookPath(filepath.Join(folder, t.program))
		if err != nil || !filepath.IsAbs(program) {
			continue
		}
		for _, target := range t.targets {
			args := append([]string{"--target=" + target}, t.flags...)
			compile := func(ctx context.Context, sources map[string]Unit) error {
				return t.compile(ctx, work, program, args, sources)
			}
			if compile(ctx, map[string]Unit{"probe": {Code: []byte(t.probe)}}) != nil {
				continue
			}
			banner, err := command(ctx, work, program, "--version").Output()
			version, _, _ := strings.Cut(string(banner), "\n")
			return compiler{version, strings.Join(args, " "), compile}, err
		}
	}
	return compiler{}, t.advice
}

func (t toolchain) compile(ctx context.Context, work, program string, args []string, sources map[string]Unit) error {
	for _, key := range slices.Sorted(maps.Keys(sources)) {
		if err := stage(work, key, t.file, sources[key]); err != nil {
			return err
		}
		paths := []string{"-o", filepath.Join("out", key), filepath.Join(key, t.file)}
		if output, err := command(ctx, work, program, slices.Concat(args, paths)...).CombinedOutput(); err != nil {
			return buildError(t.program, output, sources)
		}
	}
	return nil
}
