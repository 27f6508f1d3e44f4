package twin

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// An observation is a run, with all that left the tool as text.
type observation struct {
	trace sandboxscan.Trace
	texts []string // one for each of outputs.Channels
	// filtered says that the texts are not the output, but what a noise filter left of it.
	filtered bool
	// change is where a filtered run first differs from the base run, noise aside.
	change *outputs.Difference
}

// observe takes a run as it is.
func observe(trace sandboxscan.Trace) observation {
	o := observation{trace: trace}
	for _, channel := range outputs.Channels(trace) {
		o.texts = append(o.texts, channel.Value)
	}
	return o
}

// Fingerprint is equal for two runs whose outputs and endings are.
func Fingerprint(trace sandboxscan.Trace) [sha256.Size]byte {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", trace.End.String())
	for _, channel := range outputs.Channels(trace) {
		fmt.Fprintf(hash, "%d %s", len(channel.Value), channel.Value)
	}
	for _, e := range trace.Events {
		fmt.Fprintf(hash, "%s %q %q", e.Kind, e.Host, e.Data) // since Channels has only the first hosts
	}
	return [sha256.Size]byte(hash.Sum(nil))
}

func (o observation) text() string { return strings.Join(o.texts, "\n") }

func (o observation) stopped() bool { return o.trace.End.Status == sandboxscan.Stopped }

// differingChannel returns the first channel on which two runs differ, or -1.
// If a limit cut both short, only the length that both reached is compared.
func (o observation) differingChannel(other observation) int {
	for i, text := range o.texts {
		second := other.texts[i]
		if o.stopped() && other.stopped() && !o.filtered {
			common := min(len(text), len(second))
			text, second = text[:common], second[:common]
		}
		if text != second {
			return i
		}
	}
	return -1
}

func (o observation) same(other observation) bool { return o.differingChannel(other) < 0 }

// difference says where two runs first differ, which they must.
func (o observation) difference(other observation) outputs.Difference {
	if other.change != nil {
		return *other.change
	}
	i := max(0, o.differingChannel(other))
	channel := outputs.Channels(o.trace)[i]
	// A message, a host or a file is named by its field.
	if o.trace.Conversation != nil || MayBeMeant(channel.Sink) {
		return outputs.FirstFieldDifference(outputs.Fields(o.trace), outputs.Fields(other.trace))
	}
	channel.Value = o.texts[i] // with its times masked
	return channel.Against(other.texts[i])
}
