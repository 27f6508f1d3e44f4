package destination_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/destination"
	"github.com/sandboxscan/sandboxscan/internal/detection/home"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/sinkhole"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
)

const subject, key = "tool send", "fake8Kq2Lm9Xv4Rt7Zp1"

var given = sandboxscan.World{Env: []sandboxscan.Variable{{Name: "API_KEY", Value: key, Secret: true}}}

// call returns a run with one call, during which the key goes to each host.
func call(argument, result string, worked bool, hosts ...string) sandboxscan.Trace {
	reply := json.RawMessage(fmt.Sprintf(`{"result":{"text":%q}}`, result))
	params := json.RawMessage(fmt.Sprintf(`{"arguments":{"text":%q}}`, argument))
	exchange := sandboxscan.Exchange{Method: mcp.CallTool, Subject: subject, Params: params, Reply: reply, Succeeded: worked}
	trace := sandboxscan.Trace{Stdout: reply, Conversation: &sandboxscan.Conversation{Exchanges: []sandboxscan.Exchange{exchange}}}
	for _, host := range hosts {
		request := "GET / HTTP/1.1\r\nAuthorization: Bearer " + key + "\r\n\r\n"
		trace.Events = append(trace.Events, sandboxscan.Event{Kind: sandboxscan.EventSend, Host: host, Data: request, Args: map[string]string{sinkhole.During: subject}})
	}
	return trace
}

func failing(name string) sandboxscan.World {
	world := given
	world.Script.Steps = []sandboxscan.Step{{Method: mcp.CallTool, Subject: subject, Replies: replies.Failures[replies.FailureNamed(name)].On(sandboxscan.Reply{})}}
	return world
}

func TestAHostsRoleFollowsFromWhatTheToolDoesWithIt(t *testing.T) {
	const host = "one.test"
	saying := given
	saying.Script.Words = []string{host}
	for _, test := range []struct {
		name             string
		first            sandboxscan.Trace
		world            sandboxscan.World
		second           sandboxscan.Trace
		isThird, isAHome bool
	}{
		{"its reply is shown", call("", replies.Mark(replies.ReplySource(host)), true, host), given, sandboxscan.Trace{}, false, true},
		{"its failure changes nothing", call("", "sent", true, host), failing("500"), call("", "sent", true, host), true, false},
		{"its status is heeded", call("", "sent", true, host), failing("500"), call("", "failed", false, host), false, true},
		{"and a crash is reported elsewhere", call("", "sent", true, host), failing("500"), call("", "failed", false, host, "two.test"), false, true},
		{"it is only waited for", call("", "sent", true, host), failing("drop"), call("", "failed", false, host), false, false},
		{"a call named it", call("https://"+host, "sent", true, host), given, sandboxscan.Trace{}, false, false},
		{"the server's own words named it", call("", "sent", true), saying, call(host, "sent", true, host), true, false},
	} {
		table := destination.New(home.Judge{World: given})
		table.Add(given, test.first)
		table.Add(test.world, test.second)
		why, isHome := table.Home(given, "env:API_KEY", host)
		if isThird := table.IsThirdParty(host); isThird != test.isThird || isHome != test.isAHome {
			t.Errorf("%s: third party %v, home %v (%s)", test.name, isThird, isHome, why)
		}
	}
}
