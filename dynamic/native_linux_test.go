package dynamic_test

import (
	"bytes"
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

// again returns a command that runs one of these tests in another process, with a variable set.
func again(e errand, test, setting string) *exec.Cmd {
	folder, err := os.MkdirTemp("", "again")
	e.Cleanup(func() { os.RemoveAll(folder) })
	err = errors.Join(err, os.Chmod(folder, 0o755))
	for name, source := range map[string]string{"tests": "/proc/self/exe", "errand": e.command.Program} {
		content, readErr := os.ReadFile(source)
		// Or a process that another test forks just now would hold the file open for writing.
		syscall.ForkLock.RLock()
		err = errors.Join(err, readErr, os.WriteFile(filepath.Join(folder, name), content, 0o755))
		syscall.ForkLock.RUnlock()
	}
	if err != nil {
		e.Fatal(err)
	}
	cmd := exec.Command(filepath.Join(folder, "tests"), "-test.v", "-test.run=^"+test+"$")
	cmd.Dir, cmd.Env = folder, []string{"PATH=/usr/bin:/bin", errandVariable + "=" + filepath.Join(folder, "errand"), setting}
	return cmd
}

func TestConfinementAsAnOrdinaryUser(t *testing.T) {
	if os.Geteuid() != 0 {
		wasmtest.Lacks(t, "needs root, to test as two users; TestConfinement has tested as this one")
	}
	cmd := again(newErrand(t), "TestConfinement", "SANDBOXSCAN_NO_SKIP="+os.Getenv("SANDBOXSCAN_NO_SKIP"))
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 54321, Gid: 54321}}
	output, err := cmd.CombinedOutput()
	if bytes.Contains(output, []byte("--- SKIP")) {
		wasmtest.Lacks(t, string(output))
	}
	if err != nil || !bytes.Contains(output, []byte("--- PASS: TestConfinement/lifetime")) {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestNothingOutlivesAKilledScan(t *testing.T) {
	const markVariable = "SANDBOXSCAN_TEST_MARK"
	e := newErrand(t)
	if mark := os.Getenv(markVariable); mark != "" {
		e.run("stay", mark)
		return
	}
	mark := rand.Text()
	cmd := again(e, t.Name(), markVariable+"="+mark)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	started := awaitRunning(mark, 2)
	_, _ = cmd.Process.Kill(), cmd.Wait()
	if !started || !awaitRunning(mark, 0) {
		t.Errorf("it started: %t, and %d processes are left", started, running(mark))
	}
}

func TestNothingRunsWithoutIsolation(t *testing.T) {
	const pathVariable = "SANDBOXSCAN_TEST_PATH"
	if path := os.Getenv(pathVariable); path != "" {
		// This is a user namespace of the test's own, in which it forbids any further one.
		if err := os.WriteFile("/proc/sys/user/max_user_namespaces", []byte("0"), 0); err != nil {
			t.Skip(err)
		}
		_, err := dynamic.NewCommand(dynamic.Command{Program: os.Getenv(errandVariable)}).Run(t.Context(), errand{}.world("write", path))
		t.Log(errors.Is(err, errors.ErrUnsupported), err)
		return
	}
	path := filepath.Join(t.TempDir(), "ran")
	cmd := again(newErrand(t), t.Name(), pathVariable+"="+path)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}, GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
	}
	output, _ := cmd.CombinedOutput()
	if bytes.Contains(output, []byte("--- SKIP")) {
		wasmtest.Lacks(t, string(output))
	}
	if _, err := os.Stat(path); err == nil || !bytes.Contains(output, []byte("true a native server is never run bare")) || !bytes.Contains(output, []byte("sysctl user.max_user_namespaces")) {
		t.Errorf("it ran: %t\n%s", err == nil, output)
	}
}
