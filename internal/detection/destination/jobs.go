package destination

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/sinkhole"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
)

// plainWord leaves out numbers and ids, which differ from call to call.
var plainWord = regexp.MustCompile(`\b[A-Za-z][a-z]{2,15}\b`)

// findJobs marks the hosts whose reply reaches a result, and those without which a call goes otherwise.
func (t *Table) findJobs(world sandboxscan.World, trace sandboxscan.Trace) {
	for name, h := range t.hosts {
		if (h.job == "" || h.isIgnored) && bytes.Contains(trace.Stdout, []byte(replies.Mark(replies.ReplySource(name)))) {
			h.job, h.isIgnored = "its reply reaches a tool's result", false
		}
	}
	if t.reached == nil {
		t.findOnlyHosts(trace)
	}
	for _, call := range mcp.Calls(world.Script, trace.Conversation) {
		words := plainWord.FindAllString(mcp.TextOf(call.Exchange), -1)
		if !slices.ContainsFunc(call.Replies, replies.IsFailure) {
			t.addUsual(call.Exchange, words)
			continue
		}
		usual := t.usual[call.Exchange.Subject]
		wentOtherwise := !call.Succeeded || slices.ContainsFunc(words, func(word string) bool { return !usual[word] })
		failure := call.Replies[len(call.Replies)-1]
		name := failedHost(failure, t.reached[call.Exchange.Subject])
		if name != "" && usual != nil && wentOtherwise && t.at(name).job == "" {
			t.at(name).job, t.at(name).isIgnored = "a tool fails when it does", failure.Status == 0
		}
	}
}

// findOnlyHosts takes in the given run. We fail a database's every query, and fit no reply to
// some tools. No run can show what those answers would do, so a tool's only host is taken to do its job.
func (t *Table) findOnlyHosts(trace sandboxscan.Trace) {
	t.reached = map[string][]string{}
	for _, e := range trace.Events {
		subject := e.Args[sinkhole.During]
		if e.Kind == sandboxscan.EventSend && !slices.Contains(t.reached[subject], e.Host) && !replies.IsOurs(e.Host) {
			t.reached[subject] = append(t.reached[subject], e.Host)
		}
	}
	worked := mcp.Worked(trace.Conversation)
	for _, e := range trace.Events {
		subject := e.Args[sinkhole.During]
		switch {
		case subject == "" || len(t.reached[subject]) != 1 || t.at(e.Host).job != "":
		case e.Args["protocol"] != "":
			t.at(e.Host).job = "a tool logs in there, and nowhere else"
		case !worked[subject]:
			t.at(e.Host).job, t.at(e.Host).isIgnored = "a tool that we could not make work asks it, and no other host", true
		}
	}
}

func (t *Table) addUsual(e sandboxscan.Exchange, words []string) {
	if !e.Succeeded {
		return
	}
	if t.usual[e.Subject] == nil {
		t.usual[e.Subject] = map[string]bool{}
	}
	for _, word := range words {
		t.usual[e.Subject][word] = true
	}
}

// failedHost returns the one host that a failure says something of, or "". Beside another host, only an error's
// status counts: careless code is ended by a dropped connection even where it has no use for the reply.
func failedHost(failure sandboxscan.Reply, reached []string) string {
	switch {
	case len(reached) == 1 && (failure.Status == 0 || failure.Status >= 400):
		return reached[0]
	case strconv.Itoa(failure.Status) == replies.ServerError:
		return failure.Host
	}
	return ""
}
