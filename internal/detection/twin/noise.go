package twin

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// A filter takes the noise out of one part of a tool's output.
type filter struct {
	*controls
	cut part
	// fields are those of the first control, and values those of each, by key.
	fields []outputs.Field
	values []map[string]string
}

func valuesOf(fields []outputs.Field) map[string]string {
	values := map[string]string{}
	for _, field := range fields {
		values[field.Key] += field.Value
	}
	return values
}

// catchUp takes in the controls that other parts have asked for.
func (f *filter) catchUp() {
	for _, run := range f.runs[len(f.values):] {
		fields := outputs.Fields(f.cut(run))
		if f.values = append(f.values, valuesOf(fields)); f.fields == nil {
			f.fields = fields
		}
	}
}

// observe returns what a twin's run has in place of something steady. It is
// empty for the given world, and for any twin that differs only by noise.
func (f *filter) observe(world sandboxscan.World, trace sandboxscan.Trace) observation {
	// Noise with few values repeats by chance, so a field's first change must hold up for longer.
	const runs, runsAtFirst = 2, 4
	f.catchUp()
	own := outputs.Fields(trace)
	twins := []map[string]string{valuesOf(own)}
	suspects := slices.Clone(f.fields)
	for _, field := range own {
		if _, known := f.values[0][field.Key]; !known {
			suspects = append(suspects, outputs.Field{Key: field.Key, Sink: field.Sink})
		}
	}
	narrow := func() bool {
		suspects = slices.DeleteFunc(suspects, func(field outputs.Field) bool { return !f.hasChanged(field.Key, twins) })
		return len(suspects) > 0 && f.fresh.Err() == nil
	}
	isFirst := func(field outputs.Field) bool { return !f.changed[field.Key] }
	for narrow() && (len(twins) < runs || len(twins) < runsAtFirst && slices.ContainsFunc(suspects, isFirst)) {
		f.check(identity(world), len(twins)-1)
		if f.catchUp(); narrow() {
			twins = append(twins, valuesOf(outputs.Fields(f.cut(f.repeat(world, len(twins))))))
		}
	}
	o := observation{trace: trace, filtered: true}
	var text strings.Builder
	for _, field := range suspects {
		f.changed[field.Key] = true
		text.WriteString(field.Key + "=" + f.gained(field.Key, twins) + "\n")
	}
	if o.texts[0] = text.String(); len(suspects) > 0 {
		o.change = new(suspects[0].Against(twins[0][suspects[0].Key]))
	}
	return o
}

// isSteady reports whether all runs have the same in a field.
func isSteady(key string, runs []map[string]string) bool {
	return !slices.ContainsFunc(runs, func(run map[string]string) bool { return run[key] != runs[0][key] })
}

// hasChanged reports whether every run of a twin lacks something that is steady in a field.
func (f *filter) hasChanged(key string, twins []map[string]string) bool {
	if slices.ContainsFunc(twins, func(twin map[string]string) bool { return twin[key] == f.values[0][key] }) {
		return false
	}
	return isSteady(key, f.values) || len(onlyIn(key, f.values, twins)) > 0
}

// clockReading is what two runs of a twin may agree on, when the controls print no time there.
var clockReading = regexp.MustCompile(`\d\d?:\d\d(:\d\d)?|\b[12]\d{9}\b`)

// gained returns what every run of a twin has in a field, and no control has.
func (f *filter) gained(key string, twins []map[string]string) string {
	var timeless []map[string]string
	for _, twin := range twins {
		timeless = append(timeless, map[string]string{key: clockReading.ReplaceAllString(twin[key], " ")})
	}
	if isSteady(key, f.values) && isSteady(key, timeless) {
		return timeless[0][key]
	}
	var texts []string
	for _, p := range onlyIn(key, timeless, f.values) {
		// By chance, a shuffled word turns up in a new place, and a small number in two runs.
		isShort := len(p.text) < longWord
		isKnown := isShort && slices.ContainsFunc(f.values, func(control map[string]string) bool { return strings.Contains(control[key], p.text) })
		if !isKnown && !(isShort && p.place == "" && smallNumber.MatchString(p.text)) {
			texts = append(texts, p.text)
		}
	}
	slices.Sort(texts)
	return strings.Join(slices.Compact(texts), " ")
}
