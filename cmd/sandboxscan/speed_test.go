package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

const nodeRunner = `const { WASI } = require("node:wasi");
const wasi = new WASI({ version: "preview1", args: ["tool"], env: { API_KEY: process.argv[2] } });
WebAssembly.instantiate(require("node:fs").readFileSync(process.argv[1]), wasi.getImportObject()).then(({ instance }) => wasi.start(instance));`

// BenchmarkSideBySide times whole processes in turn, and gives the ratios of their medians.
func BenchmarkSideBySide(b *testing.B) {
	if _, err := exec.LookPath("node"); err != nil {
		wasmtest.Lacks(b, "needs node")
	}
	ours, wazero := wasmtest.Native(b, "."), wasmtest.Native(b, "github.com/tetratelabs/wazero/cmd/wazero")
	for code, name := range []string{"harmless", "leaking"} {
		b.Run(name, func(b *testing.B) {
			const key = "sk-0123456789abcdefghijABCDEFGHIJ"
			module, warm := digestModule(b, name == "leaking"), b.TempDir()
			scan := func(cache string) time.Duration {
				return timeCommand(b, code, "SANDBOXSCAN_CACHE="+cache, ours, "scan", module, "--secret", "API_KEY")
			}
			scan(warm)
			scan(warm)
			times := map[string][]time.Duration{}
			for b.Loop() {
				times["cold"] = append(times["cold"], scan(b.TempDir()))
				times["wazero"] = append(times["wazero"], timeCommand(b, 0, "", wazero, "run", "-env", "API_KEY="+key, module))
				times["warm"] = append(times["warm"], scan(warm))
				times["node"] = append(times["node"], timeCommand(b, 0, "", "node", "--eval", nodeRunner, module, key))
			}
			medians := map[string]float64{}
			for name, all := range times {
				slices.Sort(all)
				medians[name] = all[len(all)/2].Seconds()
				b.ReportMetric(1000*medians[name], "ms-"+name)
			}
			b.ReportMetric(medians["cold"]/medians["wazero"], "cold/wazero")
			b.ReportMetric(medians["warm"]/medians["node"], "warm/node")
		})
	}
}

func digestModule(b *testing.B, leaks bool) string {
	source, err := os.ReadFile("testdata/digest.go")
	path := filepath.Join(b.TempDir(), "digest")
	source = bytes.Replace(source, []byte("leaks = false"), fmt.Append(nil, "leaks = ", leaks), 1)
	if err := errors.Join(err, os.WriteFile(path+".go", source, 0o600)); err != nil {
		b.Fatal(err)
	}
	if err := os.WriteFile(path+".wasm", wasmtest.Build(b, path+".go"), 0o600); err != nil {
		b.Fatal(err)
	}
	return path + ".wasm"
}

func timeCommand(b *testing.B, wantCode int, variable string, command ...string) time.Duration {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = append(os.Environ(), variable)
	start := time.Now()
	output, _ := cmd.CombinedOutput()
	elapsed := time.Since(start)
	if cmd.ProcessState.ExitCode() != wantCode {
		b.Fatalf("%s: %v\n%s", command[0], cmd.ProcessState, output)
	}
	return elapsed
}
