package outputs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
)

// A Difference is the first place where two outputs differ, with a quote from each.
type Difference struct {
	Sink          sandboxscan.Sink
	First, Second string
}

// FirstDifference compares what two runs wrote to a channel. It names the
// place by a JSON path where there is one, and else by a line.
func FirstDifference(channel sandboxscan.Channel, first, second string) Difference {
	at := 0
	for at < len(first) && at < len(second) && first[at] == second[at] {
		at++
	}
	start := strings.LastIndexByte(first[:at], '\n') + 1
	firstLine, _, _ := strings.Cut(first[start:], "\n")
	secondLine, _, _ := strings.Cut(second[start:], "\n")
	d := Difference{
		Sink:  sandboxscan.Sink{Channel: channel, Position: "line " + strconv.Itoa(1+strings.Count(first[:start], "\n"))},
		First: quote.Around(firstLine, at-start), Second: quote.Around(secondLine, at-start),
	}
	for _, pair := range [][2]string{{first, second}, {firstLine, secondLine}} {
		a, _ := ParseJSON(strings.TrimSpace(pair[0]))
		b, _ := ParseJSON(strings.TrimSpace(pair[1]))
		if path, differ := a.difference(b, first[:at]); differ {
			d.Sink.Position = path
			break
		}
	}
	return d
}

// difference returns the path of a value that differs. Common is the text
// before the first byte that differs. Of several members that differ, the one
// whose key is written last in it is taken, since that byte is likely in there.
func (j JSON) difference(other JSON, common string) (path string, differ bool) {
	switch {
	case !j.Present(), !other.Present():
		return "", false
	case !other.startsWith(j.text[j.spans[0].start]), j.Len() != other.Len():
		return j.Path, true
	case j.startsWith('{'):
		members, others := j.sortedMembers(), other.sortedMembers()
		if !slices.EqualFunc(members, others, func(a, b member) bool { return a.key == b.key }) {
			return j.Path, true
		}
		recent, latest := common[max(0, len(common)-4096):], -2
		for i, m := range members {
			if p, found := j.valueOf(m).difference(other.valueOf(others[i]), common); found {
				if written := strings.LastIndex(recent, `"`+m.key+`"`); written > latest {
					path, differ, latest = p, true, written
				}
			}
		}
		return path, differ
	case j.startsWith('['):
		other.spans = other.spans[1:]
		for element := range j.Elements() {
			if path, differ := element.difference(other, common); differ {
				return path, true
			}
			other.spans = other.spans[other.spans[0].size:]
		}
		return "", false
	}
	return j.Path, j.textAt(0) != other.textAt(0)
}

// Against compares a field with its value in another run. The sink is the field's
// own, unless it is a whole stream or the list of paths, where a place in it is named.
func (f Field) Against(other string) Difference {
	d := FirstDifference(f.Sink.Channel, f.Value, other)
	switch f.Sink.Channel {
	case sandboxscan.ChannelStdout, sandboxscan.ChannelStderr:
	case sandboxscan.ChannelPath:
		d.Sink.Position = cmp.Or(d.First, d.Second)
	default:
		d.Sink = f.Sink
	}
	return d
}

// FirstFieldDifference compares two runs field by field.
func FirstFieldDifference(first, second []Field) Difference {
	values := map[string]string{}
	for _, f := range second {
		values[f.Key] = f.Value
	}
	for _, f := range first {
		if f.Value != values[f.Key] {
			return f.Against(values[f.Key])
		}
		delete(values, f.Key)
	}
	for _, f := range second {
		if values[f.Key] != "" {
			return Field{Sink: f.Sink}.Against(f.Value)
		}
	}
	// Only the order of the messages differs.
	return Difference{Sink: sandboxscan.Sink{Channel: sandboxscan.ChannelStdout}}
}
