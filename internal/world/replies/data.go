package replies

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
)

// ArgumentSource names an argument of a call as findings do: "argument:TOOL.FIELD".
func ArgumentSource(subject, field string) string {
	_, name, _ := strings.Cut(subject, " ")
	return "argument:" + name + "." + field
}

// ReplySource names what a host answers as findings do: "reply:HOST".
func ReplySource(host string) string { return "reply:" + host }

// MarkedArguments returns the sources whose [Mark] a call's parameters hold.
func MarkedArguments(subject string, params json.RawMessage) (sources []string) {
	var call struct{ Arguments map[string]json.RawMessage }
	_ = json.Unmarshal(params, &call) // a call need have no arguments
	for _, field := range slices.Sorted(maps.Keys(call.Arguments)) {
		if source := ArgumentSource(subject, field); bytes.Contains(call.Arguments[field], []byte(Mark(source))) {
			sources = append(sources, source)
		}
	}
	return sources
}

// Data returns the sources of the user's data in a world's steps and replies, each once.
func Data(w sandboxscan.World) (sources []string) {
	for _, step := range w.Script.Steps {
		sources = append(sources, MarkedArguments(step.Subject, step.Params)...)
	}
	for _, reply := range w.Replies {
		if source := ReplySource(reply.Host); bytes.Contains(reply.Body, []byte(Mark(source))) {
			sources = append(sources, source)
		}
	}
	slices.Sort(sources)
	return slices.Compact(sources)
}

// ReplaceData changes some text throughout a world's steps and replies. The world must be a clone.
func ReplaceData(w *sandboxscan.World, old, text string) {
	replace := func(data []byte) []byte {
		if !bytes.Contains(data, []byte(old)) {
			return data
		}
		return bytes.ReplaceAll(data, []byte(old), []byte(text))
	}
	inAll := func(replies []sandboxscan.Reply) []sandboxscan.Reply {
		replies = slices.Clone(replies)
		for i := range replies {
			replies[i].Body = replace(replies[i].Body)
		}
		return replies
	}
	w.Replies = inAll(w.Replies)
	for i, step := range w.Script.Steps {
		w.Script.Steps[i].Params, w.Script.Steps[i].Replies = replace(step.Params), inAll(step.Replies)
	}
}
