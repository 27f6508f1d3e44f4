package mcp

import (
	"regexp"
	"slices"
	"strings"
)

// errorText matches how an error starts. A result that only speaks of errors starts otherwise, or has them in the plural.
var errorText = regexp.MustCompile(`(?i)^(?:❌\s*|[^\w"'\[{]*\[?(?:` +
	`(?:(?:an? )?(?:unexpected|internal|unknown) )?(?:error|exception)(?:\]|\**:|\**$|\**\n| - | \(?\d{3}\b| (?:occurred|while|during|when|from|in \w+:)| (?:get|creat|fetch|call|execut|read|writ|list|search|updat|delet|retriev|process|connect|send|load|runn|pars|perform|mak|generat|quer)\w*ing\b| \w+ing [^\n:]{1,80}:)|` +
	`an error (?:has )?occurred|(?:[\w.]+ ){0,2}(?:api|http|mcp|request|network|connection|server|database|validation|authentication|tool|query|search) error(?::| \(?-?\d)|` +
	`(?-i:[\w.]*[a-z](?:Error|Exception)):|traceback \(most recent|fatal:|` +
	`(?:failed|unable) to \w|could(?: not|n't) \w|failed:|(?:\w+ ){0,2}(?:request|call|fetch|query|search|authentication|connection|operation|retrieval) failed(?:$|[:.]| with)|` +
	`(?:http |status:? )[45]\d\d\b|[45]\d\d:? (?:bad|unauth|forbidden|not found|too many|internal|service|client error|server error)|` +
	`unauthori[sz]ed(?:$|[:.])|(?:access|permission) denied(?:$|[:.]| -)|not authenticated|unknown tool|invalid (?:argument|param|input|api.?key|token|credential)|missing required|` +
	`[\w ]{1,40}(?:environment variable|api.?key|token) (?:is )?(?:required|not set|missing|not configured)))`)

// readsAsError reports whether the result of a call is an error in all but the flag.
func readsAsError(result Object) bool {
	if isErrorObject(result.Object("structuredContent")) {
		return true
	}
	content := result.List("content")
	if len(content) == 0 {
		return false
	}
	const start = 300
	text := strings.TrimSpace(As[Object](content[0]).Text("text"))
	if strings.HasPrefix(text, "```") {
		text = strings.TrimSpace(strings.TrimPrefix(strings.Trim(text, "`"), "json"))
	}
	if object := As[Object]([]byte(text)); object != nil {
		return isErrorObject(object)
	}
	if quoted := As[string]([]byte(text)); quoted != "" {
		text = quoted
	}
	return errorText.MatchString(text[:min(len(text), start)])
}

func isErrorObject(o Object) bool {
	holds := func(key string) bool {
		return o.Has(key) && !slices.Contains([]string{"false", "0", `""`, "[]", "{}"}, string(Encode(o[key])))
	}
	switch {
	case string(o["ok"]) == "false", string(o["success"]) == "false", string(o["isError"]) == "true":
		return true
	case string(o["ok"]) == "true", string(o["success"]) == "true", o.Has("id"), holds("data"):
		// This is a record, such as a job, whose error is the answer.
		return false
	}
	status := max(As[int](o["status"]), As[int](o["statusCode"]), As[int](o["status_code"]))
	return holds("error") || holds("errors") && len(o) <= 2 && o["data"] != nil ||
		strings.EqualFold(o.Text("status"), "error") || status >= 400 && status < 600 && o.Has("message")
}
