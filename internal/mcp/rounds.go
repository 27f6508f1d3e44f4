package mcp

import (
	"encoding/json"
	"maps"
	"slices"
)

// mostRounds is how often a server may want more input for one request.
const mostRounds = 4

// WantsInput reports whether a result asks the client for input. In the newest
// revision a server does this instead of sending requests of its own.
func WantsInput(result Object) bool { return result.Text("resultType") == "input_required" }

// NextRound returns a request's parameters again, with an answer to each
// request inside a result. It reports false after too many rounds.
func NextRound(round int, params, result Object, answer func(request Object) json.RawMessage) (Object, bool) {
	if round >= mostRounds {
		return nil, false
	}
	requests, answers := result.Object("inputRequests"), Object{}
	for _, key := range slices.Sorted(maps.Keys(requests)) {
		if answered := answer(requests.Object(key)); answered != nil {
			answers[key] = answered
		}
	}
	return with(with(params, "inputResponses", Encode(answers)), "requestState", result["requestState"]), true
}

// AsOlder removes from a result the members that only the newest revision has.
func AsOlder(raw json.RawMessage) json.RawMessage {
	result := without(As[Object](raw), "resultType", "ttlMs", "cacheScope")
	if result == nil {
		return raw
	}
	if meta := without(result.Object("_meta"), metaPrefix+"serverInfo"); len(meta) > 0 {
		return Encode(with(result, "_meta", Encode(meta)))
	}
	return Encode(without(result, "_meta"))
}
