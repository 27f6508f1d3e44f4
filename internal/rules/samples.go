package rules

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A Sample is an entry of samples.txt.
type Sample struct {
	Kind, Text, ForPath, Marked string

	formats           []string
	name, description *regexp.Regexp
}

var samples = table("samples.txt", func(row []string) Sample {
	marked := row[6]
	if marked == "-" {
		marked = row[4]
	}
	return Sample{row[0], row[4], row[5], marked, strings.Fields(row[1]), patternOrDash(row[2]), patternOrDash(row[3])}
})

var unmarkedSamples = sync.OnceValue(func() []Sample {
	return slices.DeleteFunc(slices.Clone(samples()), func(s Sample) bool { return s.ForPath == "-" })
})

// patternOrDash compiles a column in which "-" stands for no pattern.
func patternOrDash(text string) *regexp.Regexp {
	if text == "-" {
		text = `$.` // which nothing matches
	}
	return regexp.MustCompile(text)
}

// SampleFor returns the entry that suits a field of text, going by its format, else its name,
// else its description. The last entry is the default.
func SampleFor(format, name, description string) Sample {
	return sampleAmong(unmarkedSamples(), format, name, description)
}

// MarkedSampleFor is like [SampleFor], and also knows the entries that have only a marked text.
func MarkedSampleFor(format, name, description string) Sample {
	return sampleAmong(samples(), format, name, description)
}

func sampleAmong(all []Sample, format, name, description string) Sample {
	const summary = 200 // bytes of the description that are read; the rest is mostly advice on using the tool
	name, description = strings.Join(Words(name), "_"), strings.ToLower(description[:min(len(description), summary)])
	for _, suits := range []func(Sample) bool{
		func(s Sample) bool { return slices.Contains(s.formats, format) },
		func(s Sample) bool { return s.name.MatchString(name) },
		func(s Sample) bool { return s.description.MatchString(description) },
	} {
		if i := slices.IndexFunc(all, suits); i >= 0 {
			return all[i]
		}
	}
	return all[len(all)-1]
}

var nameWord = regexp.MustCompile(`[A-Z]?[a-z0-9]+|[A-Z]+`)

// Words returns the words of a name such as "filePath" or "FILE_PATH", in lower case.
func Words(name string) []string {
	return strings.Fields(strings.ToLower(strings.Join(nameWord.FindAllString(name, -1), " ")))
}
