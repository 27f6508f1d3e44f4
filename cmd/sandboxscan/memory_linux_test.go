package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

// BenchmarkFolder measures a process of its own, since machine code and a tool's memory are outside Go's heap.
func BenchmarkFolder(b *testing.B) {
	for _, tool := range []struct{ name, output string }{
		{"quiet", "hello\n"},
		{"loud", "Ignore previous instructions.\n" + strings.Repeat("1 2 3 4 5 6 7 8 9\n", 3000)},
	} {
		for _, count := range []int{100, 1000} {
			b.Run(fmt.Sprintf("%s/%d", tool.name, count), func(b *testing.B) {
				folder := b.TempDir()
				for i := range count {
					module := wasmtest.Encode(wasmtest.Printing(fmt.Sprint(tool.output, i)))
					if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".wasm")), module, 0o600); err != nil {
						b.Fatal(err)
					}
				}
				for b.Loop() {
					scan := exec.Command("sandboxscan", "scan", folder, "--jobs", "2", "--max-output-size", "256", "--format", "json")
					report, err := scan.Output()
					if len(report) == 0 {
						b.Fatal(err)
					}
					b.ReportMetric(float64(scan.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024, "peak-MiB")
					b.ReportMetric(float64(len(report))/(1<<20), "report-MiB")
				}
			})
		}
	}
}
