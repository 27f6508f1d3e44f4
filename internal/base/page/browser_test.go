package page_test

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

// A browser is a tab of headless Chromium, driven through the DevTools protocol on two pipes.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	lastID   int
	session  string
}

type object = map[string]any

func startBrowser(t *testing.T) *browser {
	path, err := exec.LookPath("chromium")
	if err != nil {
		wasmtest.Lacks(t, "chromium is not on PATH")
	}
	// Not t.TempDir: Chromium's children may still be writing when the test ends.
	profile, err := os.MkdirTemp("", "chromium")
	check(t, err)
	cmd := exec.Command(path, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage",
		"--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe", "--user-data-dir="+profile)
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	itsInput, commands, err := os.Pipe()
	check(t, err)
	replies, itsOutput, err := os.Pipe()
	check(t, err)
	cmd.ExtraFiles = []*os.File{itsInput, itsOutput}
	check(t, cmd.Start())
	itsInput.Close()
	itsOutput.Close()
	t.Cleanup(func() {
		commands.Close() // which tells it to leave
		defer time.AfterFunc(5*time.Second, func() { cmd.Process.Kill() }).Stop()
		cmd.Wait()
		replies.Close()
		os.RemoveAll(profile)
	})
	check(t, replies.SetReadDeadline(time.Now().Add(2*time.Minute)))

	b := &browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
	var tab struct{ TargetID, SessionID string }
	check(t, json.Unmarshal(b.call("Target.createTarget", object{"url": "about:blank"}), &tab))
	check(t, json.Unmarshal(b.call("Target.attachToTarget", object{"targetId": tab.TargetID, "flatten": true}), &tab))
	b.session = tab.SessionID
	return b
}

func (b *browser) call(method string, params object) json.RawMessage {
	b.t.Helper()
	b.lastID++
	command := object{"id": b.lastID, "method": method, "params": params}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	encoded, err := json.Marshal(command)
	check(b.t, err)
	_, err = b.commands.Write(append(encoded, 0))
	check(b.t, err)
	for {
		message, err := b.replies.ReadBytes(0)
		check(b.t, err)
		var reply struct {
			ID            int
			Result, Error json.RawMessage
		}
		check(b.t, json.Unmarshal(message[:len(message)-1], &reply))
		if reply.Error != nil {
			b.t.Fatalf("%s: %s", method, reply.Error)
		}
		if reply.ID == b.lastID {
			return reply.Result
		}
	}
}

func (b *browser) open(page string) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), "report.html")
	check(b.t, os.WriteFile(path, []byte(page), 0o600))
	b.call("Page.navigate", object{"url": "file://" + path})
	b.evaluate(`new Promise(done => document.readyState == "complete" ? done() : addEventListener("load", done))`)
}

// evaluate returns a script's value as text. The page's policy does not bind DevTools.
func (b *browser) evaluate(script string) string {
	b.t.Helper()
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails json.RawMessage
	}
	params := object{"expression": "Promise.resolve(" + script + ").then(String)", "awaitPromise": true}
	check(b.t, json.Unmarshal(b.call("Runtime.evaluate", params), &reply))
	if reply.ExceptionDetails != nil {
		b.t.Fatalf("%s: %s", script, reply.ExceptionDetails)
	}
	return reply.Result.Value
}

func (b *browser) expect(script, want string) {
	b.t.Helper()
	if got := b.evaluate(script); got != want {
		b.t.Errorf("%s is %q, want %q", script, got, want)
	}
}

func (b *browser) press(key string, code int) {
	b.call("Input.dispatchKeyEvent", object{"type": "keyDown", "key": key, "windowsVirtualKeyCode": code, "text": string(rune(code))})
	b.call("Input.dispatchKeyEvent", object{"type": "keyUp", "key": key, "windowsVirtualKeyCode": code})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
