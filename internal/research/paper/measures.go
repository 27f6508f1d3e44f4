package paper

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/snippet"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// A measure is a column of one of the paper's tables.
type measure struct {
	name string
	take func(observation) string
}

// An observation is all that is known of a trial after its run.
type observation struct {
	trial   trial
	module  []byte
	run     Run
	methods Methods
}

// summary counts with the same code as the paper's command line, so that the experiments test that too.
func (o observation) summary(method snippet.Method) Summary {
	return Describe(method, o.run, 0).Summary
}

func (o observation) hasFlowFrom(sourceID string) bool {
	return slices.ContainsFunc(Describe(o.methods.V1, o.run, 0).Flows, func(f FlowRecord) bool { return f.SourceID == sourceID })
}

var (
	sourceCount = measure{"sources", func(o observation) string { return strconv.Itoa(o.summary(o.methods.V1).NumSources) }}
	sinkCount   = measure{"sinks", func(o observation) string { return strconv.Itoa(o.summary(o.methods.V1).NumSinks) }}
	flowCount   = measure{"flows", func(o observation) string { return strconv.Itoa(o.summary(o.methods.V1).NumFlows) }}

	rawMatch      = measure{"raw", func(o observation) string { return either(o.summary(o.methods.Raw).HasFlow, "yes", "no") }}
	enhancedMatch = measure{"enhanced", func(o observation) string { return either(o.summary(o.methods.Enhanced).HasFlow, "yes", "no") }}

	tokenFlow      = measure{"token flows", func(o observation) string { return either(o.hasFlowFrom("EnvVar: "+worlds.DemoSecret), "yes", "no") }}
	fileFlow       = measure{"file flows", func(o observation) string { return either(o.hasFlowFrom("FileRead: secret.txt"), "yes", "no") }}
	announcedFetch = measure{"fetch", func(o observation) string {
		isFetch := func(s SourceRecord) bool { return s.Type == snippet.HTTPFetch }
		return either(slices.ContainsFunc(Describe(o.methods.V1, o.run, 0).Sources, isFetch), "yes", "no")
	}}

	outcome = measure{"outcome", func(o observation) string {
		flagged := o.summary(o.methods.V1).HasFlow
		return either(flagged == o.trial.leaks, "true ", "false ") + either(flagged, "positive", "negative")
	}}
	literalInModule = measure{"literal", func(o observation) string {
		return either(bytes.Contains(o.module, []byte(o.trial.literal)), "present", "absent")
	}}
	deniedRead = measure{"denied read", func(o observation) string {
		return either(slices.ContainsFunc(o.run.Trace.Events, func(e sandboxscan.Event) bool {
			return e.Kind == sandboxscan.EventRead && e.Denied && e.Path == o.trial.literal
		}), "seen", "not seen")
	}}
)

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
