package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

const earlierReport = "an earlier report\n"

// scanInto returns a command that replaces a report, and what checks that it did not, and left no other file.
func scanInto(t *testing.T, shell string, args ...string) (cmd *exec.Cmd, checkUntouched func()) {
	folder := t.TempDir()
	report := filepath.Join(folder, "report.html")
	if err := os.WriteFile(report, []byte(earlierReport), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd = exec.Command("sh", slices.Concat([]string{"-c", shell + `exec sandboxscan scan "$@"`, "sh", "--format", "html", "--output", report}, args)...)
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "TMPDIR="+folder, "SANDBOXSCAN_CACHE="+t.TempDir())
	return cmd, func() {
		t.Helper()
		left, _ := filepath.Glob(filepath.Join(folder, "*"))
		if content, err := os.ReadFile(report); len(left) != 1 || string(content) != earlierReport {
			t.Errorf("it left %q, and the report starts with %.40q (%v)", left, content, err)
		}
	}
}

// descendants returns the command line of each, by its process id.
func descendants(parent int) map[int]string {
	found := map[int]string{}
	paths, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, path := range paths {
		if status, _ := os.ReadFile(path); !strings.Contains(string(status), fmt.Sprintf("\nPPid:\t%d\n", parent)) {
			continue
		}
		pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
		found[pid] = commandLine(pid)
		maps.Copy(found, descendants(pid))
	}
	return found
}

// commandLine is empty for a process that has ended.
func commandLine(pid int) string {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return string(line)
}

func interruptDuring(t *testing.T, program string, args ...string) {
	cmd, checkUntouched := scanInto(t, "", args...)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	var children map[int]string
	for started := false; !started; time.Sleep(5 * time.Millisecond) {
		if status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid)); strings.Contains(string(status), "zombie") {
			t.Fatalf("the scan ended before it started %s: %v", program, cmd.Wait())
		}
		children = descendants(cmd.Process.Pid)
		for _, line := range children {
			started = started || strings.HasPrefix(line, program)
		}
	}
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	err := cmd.Wait()
	if cmd.ProcessState.ExitCode() != exitInterrupted {
		t.Errorf("the scan ended with %v", err)
	}
	checkUntouched()
	for pid := range children {
		if line := commandLine(pid); line != "" {
			t.Errorf("%q is still running", line)
		}
	}
}

func echoModule(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "echo.wasm")
	if err := os.WriteFile(path, wasmtest.Build(t, "testdata/echo.go"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestCtrlCLeavesNoReportAndNoCompiler(t *testing.T) {
	interruptDuring(t, "sandboxscan-compile", echoModule(t))
}

func TestCtrlCLeavesNoReportAndNoServer(t *testing.T) {
	need(t, "isolation")
	interruptDuring(t, "sleep", "--", "sh", "-c", "sleep 600 & sleep 600")
}

// A limit on the size of files fails a write half way, as a full disk does, in the cache and the temporary folder too.
func TestAFullDiskLeavesNoPartOfAReport(t *testing.T) {
	cmd, checkUntouched := scanInto(t, "ulimit -f 2; ", echoModule(t))
	if output, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(output), "cannot write ") {
		t.Errorf("%v: %s", cmd.ProcessState, output)
	}
	checkUntouched()
}
