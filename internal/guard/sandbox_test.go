package guard_test

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/testing/jailtest"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

// The checks share two guards, since a module takes seconds to compile.
func TestASandboxHasOnlyWhatIsGranted(t *testing.T) {
	t.Parallel()
	for _, sandbox := range []string{"none", "native", "wasi"} {
		t.Run(sandbox, func(t *testing.T) {
			t.Parallel()
			command, folder := puppet, t.TempDir()
			if sandbox == "wasi" {
				command = puppetModule
			}
			for _, name := range []string{"docs/page", "work/draft", "theirs/diary", "private/diary"} {
				write(t, folder, name, "text of "+name)
			}
			check(t, os.Symlink(folder+"/private", folder+"/work/link"))
			// The policy and the log lie inside the writable folder. NoSandbox does not free a module.
			first := start(t, setup{folder: folder + "/work", jailed: sandbox == "native", policy: off("routes") + "[audit]\nfile = 'audit.jsonl'\nviolations = 0\n" +
				serverAt(command, "a", "read = ['../docs']", "write = ['.']") + server("b", "write = ['../theirs']", "env.OF_B = 'b only'")})
			second := start(t, setup{jailed: sandbox == "native", policy: serverAt(command, "a")})

			equal(t, first.call("b__do", one("env", "OF_B")), "b only")
			equal(t, first.call("a__do", one("env", "OF_B")), "")
			checkClockAndChance(t, first, second)
			checkHomes(t, first, second, sandbox != "none")
			checkFolders(t, first, folder, sandbox != "none")
		})
	}
}

func checkClockAndChance(t *testing.T, guards ...*running) {
	drawn := map[string]bool{}
	for _, g := range guards {
		var now int64
		var random string
		before := time.Now().Unix()
		_, err := fmt.Sscan(g.call("a__do", `{"chance":true}`), &now, &random)
		check(t, err)
		if now < before-1 || now > time.Now().Unix()+1 || drawn[random] {
			t.Errorf("at %s, it drew %s after %v", time.Unix(now, 0), random, drawn)
		}
		drawn[random] = true
	}
}

func checkHomes(t *testing.T, first, second *running, isolated bool) {
	note := first.call("a__do", one("env", "HOME")) + "/note"
	equal(t, first.call("a__do", one("write", note)), "written")
	equal(t, first.call("a__do", one("read", note)), "by the puppet")
	equal(t, second.do(one("read", note)) == "by the puppet", !isolated)
}

func checkFolders(t *testing.T, g *running, folder string, isolated bool) {
	do := func(action, name string) string { return g.call("a__do", one(action, folder+"/"+name)) }
	equal(t, do("read", "docs/page"), "text of docs/page")
	equal(t, do("read", "work/draft"), "text of work/draft")
	equal(t, do("write", "work/new"), "written")
	equal(t, read(t, folder+"/work/new"), "by the puppet")
	equal(t, g.call("b__do", one("read", folder+"/theirs/diary")), "text of theirs/diary")
	for name, text := range map[string]string{
		"private/diary": "text of", "theirs/diary": "text of", "work/../private/diary": "text of", "work/link/diary": "text of",
		"work/guard.toml": "[servers.a]", "work/audit.jsonl": `"event"`,
	} {
		if got := do("read", name); strings.Contains(got, text) == isolated {
			t.Errorf("reading %s gave %q", name, got)
		}
	}
	// The log comes last, since a guard that cannot add to it refuses calls.
	for _, name := range []string{"docs/page", "theirs/diary", "work/link/diary", "private/diary", "work/guard.toml", "work/audit.jsonl"} {
		got := do("write", name)
		if strings.HasPrefix(read(t, folder+"/"+name), "by the puppet") == isolated {
			t.Errorf("writing %s gave %q", name, got)
		}
	}
}

// With no sandbox, a server is not given them either, but can look them up in another process.
func TestVariablesThatAreNotGrantedAreOutOfReachInTheJail(t *testing.T) {
	jailtest.Need(t)
	t.Setenv("UNGRANTED", "a fake value")
	holder := exec.CommandContext(t.Context(), puppet)
	holder.Env = []string{"UNGRANTED=a fake value"}
	_, err := holder.StdinPipe()
	check(t, cmp.Or(err, holder.Start()))
	t.Cleanup(func() { _ = holder.Wait() })
	for _, jailed := range []bool{false, true} {
		g := start(t, setup{jailed: jailed, policy: server("a")})
		equal(t, g.do(one("env", "UNGRANTED")), "")
		equal(t, strings.Contains(g.do(one("read", fmt.Sprintf("/proc/%d/environ", holder.Process.Pid))), "a fake value"), !jailed)
		equal(t, len(g.log.with(`"event":"warning"`, "--no-sandbox")) == 1, !jailed)
	}
}

func TestOnlyGrantedHostsAreReachedFromTheJail(t *testing.T) {
	t.Parallel()
	for _, jailed := range []bool{false, true} {
		t.Run(fmt.Sprint("jailed=", jailed), func(t *testing.T) {
			var hits [2]atomic.Int32
			var ports [2]int
			for i := range ports {
				site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
					hits[i].Add(1)
					fmt.Fprint(w, "a page")
				}))
				t.Cleanup(site.Close)
				ports[i] = site.Listener.Addr().(*net.TCPAddr).Port
			}
			granted, other := fmt.Sprint("localhost:", ports[0]), fmt.Sprint("127.0.0.1:", ports[1])
			g := start(t, setup{jailed: jailed, policy: off("routes") + server("a", "hosts = ['"+granted+"']") + server("b")})
			equal(t, g.call("a__do", one("fetch", granted)), "a page")
			equal(t, g.call("a__do", one("fetch", other)) == "a page", !jailed)
			equal(t, g.call("b__do", one("fetch", granted)) == "a page", !jailed)
			if !jailed {
				return
			}
			equal(t, [2]int32{hits[0].Load(), hits[1].Load()}, [2]int32{1, 0})
			// The jail's own resolver turns this away.
			has(t, g.call("a__do", one("fetch", "collector.test:80")), "failed")
			g.log.await(t, `"event":"denial"`, `"layer":"sandbox"`, `"server":"a"`, "the host collector.test")
		})
	}
}

func TestAModuleCannotBeGrantedHosts(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	write(t, folder, "a.wasm", string(wasmtest.Encode(wasmtest.Printing(""))))
	_, err := startFailure(t, setup{folder: folder, policy: serverAt("./a.wasm", "a", "hosts = ['api.test']")})
	has(t, fmt.Sprint(err), "no sockets")
}
