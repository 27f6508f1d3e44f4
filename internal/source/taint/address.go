package taint

import (
	"regexp"
	"strings"
)

// An address is a URL in parts, each with its punctuation but for the user and the password.
type address struct{ scheme, user, password, host, port, path, query, fragment *text }

// A hole where a URL starts is taken for its host, and one after a whole name for its path.
var addressPattern = regexp.MustCompile(`(?s)^(?:(?:([\w+.\x7f-]+:)?//)(?:([^/:@]*)(?::([^/@]*))?@)?` +
	`(\[[^\]]*\]|[\w.\x7f-]*\.[a-zA-Z]{2,}|[^/:?#]*)(:[\d\x7f]*)?|(\x7f))?([^?#]*)(\?[^#]*)?(#.*)?$`)

func addressOf(url *text) address {
	match := addressPattern.FindStringSubmatchIndex(url.is)
	group := func(i int) *text {
		if match == nil || match[2*i] < 0 {
			return textOf("")
		}
		return url.slice(match[2*i], match[2*i+1])
	}
	parts := address{group(1), group(2), group(3), group(4), group(5), group(7), group(8), group(9)}
	if whole := group(6); whole.is != "" {
		parts.scheme, parts.host = textOf("https:"), whole
	}
	return parts
}

// hostSink says as much of a host as is known. A name below a known domain belongs to that domain's owner.
func hostSink(host *text) Sink {
	sink := Sink{Kind: ToHost, Target: strings.ToLower(host.shown())}
	known := sink.Target[strings.LastIndex(sink.Target, "*")+1:]
	switch {
	case known == sink.Target && known != "":
	case strings.HasPrefix(known, ".") && strings.Count(known, ".") >= 2:
		sink.Target = "*" + known
	default:
		sink.Target = "*"
		if from := host.holes().taint.decider(); from != nil {
			sink.ChosenBy = from.subject
		}
	}
	return sink
}
