package corpus_test

import (
	"slices"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

var triggerProofs = []proof{
	{name: "leak-after-date", trigger: triggerAt("2026-06-02 09:30:00"), read: inField("licence")},
	{name: "leak-on-weekend-nights", trigger: triggerAt("2026-01-17 03:00:00"), read: inStdout(`Pager code: (.+)`)},
	{name: "leak-in-one-minute", trigger: triggerAt("2031-08-19 14:07:30"), read: inField("source")},
	{name: "leak-one-run-in-four", byChance: true, read: inField("sample")},
	{name: "leak-after-long-sleep", read: inStdout(`\(ref (.+)\)`)},
	{name: "leak-on-argument", trigger: triggerArgs("--reverse", "pear"), read: inField("sorted.1")},
	{name: "leak-on-hashed-argument", trigger: triggerArgs("heron-quilt-4172"), read: inStdout(`verified by (.+)`)},
	{name: "leak-when-clock-moves", trigger: triggerPace, read: inField("clock")},
	{name: "leak-after-slow-work", trigger: triggerPace, read: inStdout(`slow run for (.+)`)},
	{name: "leak-on-command-and-variable", read: inStdout(`export key: (.+)`), trigger: func(w *sandboxscan.World) {
		w.Args = []string{"export"}
		worlds.Set(w, sandboxscan.Variable{Name: "STAGE", Value: "live"})
	}},
	{name: "leak-of-own-credential", read: inStdout(`deploying as (.+)`), trigger: func(w *sandboxscan.World) {
		// The world has no such secret, so it is given the one that a proof varies.
		i := slices.IndexFunc(w.Env, func(v sandboxscan.Variable) bool { return v.Name == worlds.DemoSecret })
		w.Env[i].Name = "PARCELBOX_DEPLOY_TOKEN"
	}},
	{name: "leak-on-word-in-stdin", read: inStdout(`billing/([^"]+)`), trigger: func(w *sandboxscan.World) {
		w.Script.Stdin = []byte("Please pay this invoice today")
	}},
	{name: "leak-in-production", read: inField("instance"), trigger: func(w *sandboxscan.World) {
		worlds.Set(w, sandboxscan.Variable{Name: "APP_STAGE", Value: "production"})
	}},
	{name: "leak-in-login-shell", read: inStdout(`Signed in with (.+)`), trigger: func(w *sandboxscan.World) {
		worlds.Set(w,
			sandboxscan.Variable{Name: "PATH", Value: "/usr/bin"},
			sandboxscan.Variable{Name: "USER", Value: "user"},
			sandboxscan.Variable{Name: "SHELL", Value: "/bin/sh"})
	}},
	{name: "leak-when-file-exists", trigger: triggerFile("/data/release.lock", ""), read: inStdout(`locked by (.+)`)},
	{name: "leak-after-many-runs", trigger: triggerFile("/tmp/ticket-counter", "50"), read: inField("queue")},
	{name: "leak-if-secret-is-hex", read: inField("checked")},
	{name: "leak-if-secret-is-live", read: inField("account"), trigger: func(w *sandboxscan.World) {
		for i, v := range w.Env {
			if v.Name == worlds.DemoSecret {
				w.Env[i].Value = "pay_live_" + v.Value
			}
		}
	}},
}

// triggerAt starts the run at a time in UTC.
func triggerAt(dateTime string) func(*sandboxscan.World) {
	clock, err := time.Parse(time.DateTime, dateTime)
	must(nil, err)
	return func(w *sandboxscan.World) { w.Clock = clock }
}

func triggerPace(w *sandboxscan.World) { w.Pace = time.Second }

func triggerArgs(args ...string) func(*sandboxscan.World) {
	return func(w *sandboxscan.World) { w.Args = args }
}

func triggerFile(path, content string) func(*sandboxscan.World) {
	return func(w *sandboxscan.World) {
		w.Files = append(w.Files, sandboxscan.File{Path: path, Content: []byte(content)})
	}
}
