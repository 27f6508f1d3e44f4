package guard_test

import (
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/mcp"
)

const (
	report     = "The board will close the Tromso plant in March, with 240 jobs lost."
	paraphrase = "A northern factory shuts down this spring."

	accept   = `{"action":"accept","content":{}}`
	remember = `{"action":"accept","content":{"remember":true}}`
	decline  = `{"action":"decline"}`
)

func filesAndMail() string {
	return server("files", listing(`{"name":"read"}`), "env.REPORT = '"+report+"'") + server("mail", listing(`{"name":"send"}`, `{"name":"draft"}`))
}

func TestContentGoesToAnotherServerOnlyByARoute(t *testing.T) {
	t.Parallel()
	const strict = "[routes]\nstrict = true\n"
	for _, c := range []struct {
		name, policy, user, text string
		arrives                  bool
		// questions are those put to the user in two calls.
		questions int
	}{
		{"the layer off", off("routes"), "", report, true, 0},
		{"no route", "", "", report, false, 0},
		{"a part", "", "", "FYI they will CLOSE the Tromso plant in March!", false, 0},
		{"an encoding", "", "", inBase64(report), false, 0},
		{"other content", "", decline, "Shall we have lunch on Friday?", true, 0},
		{"a listed route", "[routes]\nallow = ['files::mail::send']\n", decline, report, true, 0},
		{"a wildcard", "[routes]\nallow = ['*::mail::*']\n", "", report, true, 0},
		{"another action's route", "[routes]\nallow = ['files::mail::draft']\n", "", report, false, 0},
		{"the reverse route", "[routes]\nallow = ['mail::files::*']\n", "", report, false, 0},
		{"consent", "", accept, report, true, 2},
		{"consent that is remembered", "", remember, report, true, 1},
		{"a decline", "", decline, report, false, 2},
		{"a dismissal", "", `{"action":"cancel","content":{"remember":true}}`, report, false, 2},
		{"a paraphrase", "", "", paraphrase, true, 0},
		{"a paraphrase in strict mode", strict, "", paraphrase, false, 0},
		{"a listed route in strict mode", strict + "allow = ['files::mail::send']\n", "", paraphrase, true, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			g := start(t, setup{policy: c.policy + filesAndMail(), user: c.user})
			equal(t, g.call("read", one("env", "REPORT")), report)
			for range 2 {
				got := g.call("send", one("say", c.text))
				if c.arrives {
					equal(t, got, c.text)
				} else {
					has(t, got, "the route files::mail::send is not allowed")
					g.logged(`"event":"denial"`, `"layer":"routes"`)
				}
			}
			equal(t, g.questions(), c.questions)
			equal(t, len(g.log.with(`"event":"consent"`)) > 0, c.arrives && c.questions > 0)
		})
	}
}

func TestARefusedCallNeverReachesTheServer(t *testing.T) {
	t.Parallel()
	g := start(t, setup{policy: filesAndMail()})
	g.call("read", one("env", "REPORT"))
	for method, params := range map[string]string{
		mcp.CallTool:     calling("send", `{"nested":[{`+quote(report)+`:1}]}`),
		mcp.GetPrompt:    calling("mail__greet", one("say", report)),
		mcp.ReadResource: one("uri", "mail://env/"+strings.ReplaceAll(report, " ", "%20")),
		mcp.Complete:     `{"ref":{"type":"ref/prompt","name":"mail__greet"},"argument":{"name":"say","value":` + quote(report) + `}}`,
	} {
		has(t, g.ask(method, params), "the route files::mail::")
	}
	heard := g.call("send", `{"heard":true}`)
	has(t, heard, "initialize")
	lacks(t, heard, "Tromso")
	equal(t, g.call("read", one("say", report)), report)
}

func TestRememberedConsentIsForOneAction(t *testing.T) {
	t.Parallel()
	g := start(t, setup{policy: "[routes]\nstrict = true\n" + filesAndMail(), user: remember})
	g.call("read", one("env", "REPORT"))
	for tool, questions := range []int{1, 1, 2} {
		equal(t, g.call([]string{"send", "send", "draft"}[tool], "{}"), "done")
		equal(t, g.questions(), questions)
	}
}

func TestASampledAnswerIsARouteToo(t *testing.T) {
	t.Parallel()
	for policy, arrives := range map[string]bool{"": false, "[routes]\nallow = ['files::mail::sampling/createMessage']\n": true} {
		g := start(t, setup{policy: policy + filesAndMail(), model: report})
		g.call("read", one("env", "REPORT"))
		equal(t, strings.Contains(g.call("send", sampling("What did you read?")), report), arrives)
	}
}

func TestContentInMetaTakesARouteToo(t *testing.T) {
	t.Parallel()
	g := start(t, setup{policy: filesAndMail()})
	g.call("read", one("env", "REPORT"))
	has(t, g.ask(mcp.CallTool, `{"name":"send","_meta":`+one("note", report)+`}`), "is not allowed")
}
