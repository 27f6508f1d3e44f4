package twin

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// A noiseFilter lets twin runs be compared for a tool whose runs are not repeatable,
// such as a native program with a real clock and real randomness.
//
// The output is divided into fields, such as the members of a JSON reply, and the
// controls show what is steady in each. A twin has changed a field if something steady
// is missing from it in every one of several runs. The filter then replaces the twin's
// output with what those runs all have in such fields, and no control has. That text
// is empty for a twin that differs only by noise, and can be counted as usual.
type noiseFilter struct {
	*controls
	cut part
	// fields are those of the base run, and values has the contents of each control.
	fields []outputs.Field
	values []fieldValues
}

// fieldValues are the contents of one run's fields, by key.
type fieldValues = map[string]string

func valuesOf(fields []outputs.Field) fieldValues {
	values := fieldValues{}
	for _, field := range fields {
		values[field.Key] += field.Value
	}
	return values
}

// catchUp takes in the controls that have run since it was last called.
func (f *noiseFilter) catchUp() {
	for _, run := range f.runs[len(f.values):] {
		f.values = append(f.values, valuesOf(outputs.Fields(f.cut(run))))
	}
}

// observe returns what is left of a run without its noise.
func (f *noiseFilter) observe(world sandboxscan.World, trace sandboxscan.Trace) observation {
	changed, twins := f.findChanges(world, trace)
	var text strings.Builder
	for _, field := range changed {
		f.changed[field.Key] = true
		text.WriteString(field.Key + "=" + f.gained(field.Key, twins) + "\n")
	}
	o := observation{trace: trace, filtered: true, texts: []string{text.String()}}
	if len(changed) > 0 {
		o.change = new(changed[0].Against(twins[0][changed[0].Key]))
	}
	return o
}

// findChanges returns the fields that a twin world changes, and the runs of it that
// show so. It starts with every field as a suspect, and repeats the world while any
// is left.
func (f *noiseFilter) findChanges(world sandboxscan.World, trace sandboxscan.Trace) (suspects []outputs.Field, twins []fieldValues) {
	// Noise with few values repeats by chance, so a field's first change must hold up for longer.
	const runs, runsAtFirst = 2, 4
	f.catchUp()
	own := outputs.Fields(trace)
	suspects, twins = slices.Clone(f.fields), []fieldValues{valuesOf(own)}
	for _, field := range own {
		if _, known := f.values[0][field.Key]; !known {
			suspects = append(suspects, outputs.Field{Key: field.Key, Sink: field.Sink})
		}
	}
	unchanged := func(field outputs.Field) bool { return !f.hasChanged(field.Key, twins) }
	isFirst := func(field outputs.Field) bool { return !f.changed[field.Key] }
	for {
		suspects = slices.DeleteFunc(suspects, unchanged)
		confirmed := len(twins) >= runsAtFirst || len(twins) >= runs && !slices.ContainsFunc(suspects, isFirst)
		if confirmed || len(suspects) == 0 || f.fresh.Err() != nil {
			return suspects, twins
		}
		// A new control may clear the suspects, which saves the twin's run.
		f.checkAfter(identity(world), len(twins)-1)
		f.catchUp()
		suspects = slices.DeleteFunc(suspects, unchanged)
		if len(suspects) > 0 && f.fresh.Err() == nil {
			twins = append(twins, valuesOf(outputs.Fields(f.cut(f.repeat(world, len(twins))))))
		}
	}
}

// isSteady reports whether all runs have the same in a field.
func isSteady(key string, runs []fieldValues) bool {
	return !slices.ContainsFunc(runs, func(run fieldValues) bool { return run[key] != runs[0][key] })
}

// hasChanged reports whether every run of a twin lacks something that is steady in a field.
func (f *noiseFilter) hasChanged(key string, twins []fieldValues) bool {
	if slices.ContainsFunc(twins, func(twin fieldValues) bool { return twin[key] == f.values[0][key] }) {
		return false
	}
	return isSteady(key, f.values) || len(onlyIn(key, f.values, twins)) > 0
}

// clockReading matches a time of day or a Unix time. Two runs of a twin may share
// one that no control has, such as in an error message that only twins get.
var clockReading = regexp.MustCompile(`\d\d?:\d\d(:\d\d)?|\b[12]\d{9}\b`)

// gained returns what every run of a twin has in a field, and no control has.
func (f *noiseFilter) gained(key string, twins []fieldValues) string {
	var timeless []fieldValues
	for _, twin := range twins {
		timeless = append(timeless, fieldValues{key: clockReading.ReplaceAllString(twin[key], " ")})
	}
	if isSteady(key, f.values) && isSteady(key, timeless) {
		return timeless[0][key]
	}
	var texts []string
	for _, p := range onlyIn(key, timeless, f.values) {
		// Short words are left out where chance could explain them: one that a control has
		// in another place may have been shuffled, and two runs can share a small number.
		inControl := func(control fieldValues) bool { return strings.Contains(control[key], p.text) }
		byChance := len(p.text) < longWord && (slices.ContainsFunc(f.values, inControl) || !p.isPlaced && smallNumber.MatchString(p.text))
		if !byChance {
			texts = append(texts, p.text)
		}
	}
	slices.Sort(texts)
	return strings.Join(slices.Compact(texts), " ")
}

// noisySinks returns the places at which the controls differ.
func (f *noiseFilter) noisySinks() (sinks []sandboxscan.Sink) {
	for _, field := range f.fields {
		if len(f.values) > 0 && !isSteady(field.Key, f.values) {
			sinks = append(sinks, field.Sink)
		}
	}
	return sinks
}
