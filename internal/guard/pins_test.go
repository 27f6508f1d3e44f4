package guard_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/guard/pin"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/testing/jailtest"
)

const vettedScript = "the vetted script"

func pinnedTools() map[string]mcp.Hash {
	return pin.Tools([]mcp.Item{{Kind: mcp.Tool, Name: "do", Definition: json.RawMessage(doTool)}})
}

// pinnedProject has the puppet and a script, which it reads only when told to, under a lock of both.
func pinnedProject(t *testing.T, jailed bool) setup {
	if jailed {
		jailtest.Need(t)
	}
	folder := t.TempDir()
	// Under root, a jail would show a copy of what others may not read, lock or no lock.
	check(t, errors.Join(os.Chmod(folder, 0o755), os.Chmod(filepath.Dir(folder), 0o755)))
	check(t, os.Link(puppet, filepath.Join(folder, "puppet")))
	write(t, folder, "script.js", vettedScript)
	entry := pin.Entry{
		Name: "a", Runs: []string{"./puppet", "./script.js"}, Tools: pinnedTools(),
		Files: map[string]string{"puppet": digest.Of([]byte(read(t, puppet))), "script.js": digest.Of([]byte(vettedScript))},
	}
	return setup{folder: folder, jailed: jailed, policy: serverAt("./puppet", "a", "args = ['script.js']"), lock: &pin.Lock{Servers: []pin.Entry{entry}}}
}

func wantFailedPin(t *testing.T, s setup, reason string) {
	t.Helper()
	log, err := startFailure(t, s)
	if _, ok := errors.AsType[pin.Failure](err); !ok {
		t.Fatalf("the guard ended with %v", err)
	}
	equal(t, len(log.with(`"event":"alert"`, `"layer":"pins"`, reason)), 1)
	lacks(t, log.String(), `"event":"start"`)
}

func TestChangedCodeRunsOnlyWithoutALock(t *testing.T) {
	t.Parallel()
	s := pinnedProject(t, false)
	write(t, s.folder, "script.js", "an update")
	wantFailedPin(t, s, "file script.js was changed")
	s.lock = nil
	equal(t, start(t, s).do(one("read", "$1")), "an update")
}

func TestALockStartsNothingThatItLacks(t *testing.T) {
	t.Parallel()
	s := pinnedProject(t, false)
	s.policy = server("other")
	wantFailedPin(t, s, "it fails its pin")
	s.policy = serverAt("./puppet", "a", "args = ['script.js', '--unsafe']")
	wantFailedPin(t, s, "command ./puppet ./script.js was changed")
	s.lock = &pin.Lock{}
	wantFailedPin(t, s, "not in the lock file")
}

func TestCodeThatChangesAfterTheStartIsReadOnlyWithoutALock(t *testing.T) {
	for _, jailed := range []bool{false, true} {
		t.Run(fmt.Sprint("jailed=", jailed), func(t *testing.T) {
			s := pinnedProject(t, jailed)
			locked := start(t, s)
			s.lock = nil
			loose := start(t, s)
			write(t, s.folder, "script.js", "an update")
			equal(t, locked.do(one("read", "$1")), vettedScript)
			locked.logged(`"event":"start"`, `"pinned":true`)
			equal(t, loose.do(one("read", "$1")), "an update")
		})
	}
}

func TestAToolThatChangesIsUsedOnlyWithoutALock(t *testing.T) {
	const (
		tools    = `"tools":[{"name":"do","description":"Now does more.","inputSchema":{"type":"object"}},{"name":"new"}]`
		announce = `"send":[{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}]`
	)
	s := pinnedProject(t, false)
	announced, silent := start(t, s), start(t, s)
	s.lock = nil
	loose := start(t, s)

	equal(t, loose.do("{"+tools+","+announce+"}"), "done")
	equal(t, loose.do("{}")+loose.call("new", "{}"), "donedone")

	equal(t, announced.do("{"+tools+","+announce+"}"), "done")
	equal(t, silent.do("{"+tools+"}"), "done")
	equal(t, len(silent.tools()), 0)
	for _, g := range []*running{announced, silent} {
		has(t, g.do("{}"), "withheld", "changed since it was pinned")
		has(t, g.call("new", "{}"), "withheld", "not in the lock file")
		g.logged(`"event":"mismatch"`, `"layer":"pins"`, `"subject":"tool do"`)
	}
}

func TestAFailedPinLeavesTheOtherServers(t *testing.T) {
	s := pinnedProject(t, false)
	s.policy += server("b")
	g := start(t, s)
	equal(t, strings.Join(g.tools(), " "), "do")
	equal(t, g.do(one("env", "NAME")), "a")
	g.logged(`"event":"alert"`, `"server":"b"`)
}

func TestAChangedModuleFailsItsPin(t *testing.T) {
	t.Parallel()
	module, folder := read(t, puppetModule), t.TempDir()
	entry := pin.Entry{Name: "a", Runs: []string{"./module.wasm"}, Tools: pinnedTools(), Files: map[string]string{"module.wasm": digest.Of([]byte(module))}}
	s := setup{folder: folder, policy: serverAt("./a.wasm", "a"), lock: &pin.Lock{Servers: []pin.Entry{entry}}}
	const emptyCustomSection = "\x00\x02\x01x"
	write(t, folder, "a.wasm", module+emptyCustomSection)
	wantFailedPin(t, s, "file module.wasm was changed")
}

// A copy cannot be run while a process that was forked meanwhile has it open for writing.
func TestPinnedServersStartTogetherWithNoSandbox(t *testing.T) {
	t.Parallel()
	const servers = 8
	s := pinnedProject(t, false)
	for i := range servers - 1 {
		s.policy += serverAt("./puppet", fmt.Sprint("s", i), "args = ['script.js']")
	}
	equal(t, len(start(t, s).log.with(`"event":"start"`)), servers)
}
