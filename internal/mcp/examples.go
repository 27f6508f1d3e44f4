package mcp

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

const inQuotes = `'[^'\n]{1,200}'|"[^"\n]{1,200}"|` + "`[^`\n]{1,200}`"

var (
	// After its first group any word is an example. After the others, only one that is plainly no prose.
	beforeExample = regexp.MustCompile(`(?i)(?:(\be\.?g\b\.?|\bfor example|\bexamples?:|\bex:|例如|\bone of(?: the following)?|\b(?:options|values)(?: are:?|:)|\bdefault(?:s to|:))|` +
		`\b(?:such as|like|example|use|expected|default(?: is)?|form(?:at|atted)?(?: as| of| is| like)?)\b)[:：,]?\s*`)
	beforeFormat = regexp.MustCompile(`(?i)(\S+) format\b`)
	quotedStart  = regexp.MustCompile(`^(?:` + inQuotes + `)`)
	bareStart    = regexp.MustCompile(`^([\w#+@<{/-](?:[^\s()，）;]*[\w>}*/])?)(\.?$|[,;)）\n]|\.\s| or | for | \()?`)
	notProse     = regexp.MustCompile(`\D\d|\d\D|\w[/:,@]\w|^[<{#]|(?i)yyyy`)
	nameOfFormat = regexp.MustCompile(`(?i)^(iso|rfc|e\.164|base64|utf|uuid)`)

	// privatePath matches what may name a user's file. A server must not choose one for
	// our call, since to read a file that the call named is not held against it.
	privatePath = regexp.MustCompile(`(^|[^\w*)\]}])(~|\.[\w.])|\$\{?HOME|\b(home|root|etc|proc|run|var|Users)/|(?i)file:`)
)

// examplesIn returns the values that a description or a complaint gives as examples or as a format.
func examplesIn(text string) (examples []string) {
	const longest, most = 2000, 8
	text = text[:min(len(text), longest)]
	for _, at := range beforeExample.FindAllStringSubmatchIndex(text, most) {
		examples = append(examples, valueAtStart(text[at[1]:], at[2] >= 0))
	}
	for _, match := range beforeFormat.FindAllStringSubmatch(text, most) {
		examples = append(examples, valueAtStart(strings.TrimLeft(match[1], "("), false))
	}
	for i := range examples {
		examples[i] = filledIn(examples[i])
	}
	return slices.DeleteFunc(examples, func(example string) bool { return example == "" || privatePath.MatchString(example) })
}

// valueAtStart returns the quotation, JSON or word with which a text starts, or "".
func valueAtStart(text string, anyWord bool) string {
	if quoted := quotedStart.FindString(text); quoted != "" {
		return quoted[1 : len(quoted)-1]
	}
	if value := jsonAtStart(text); value != nil {
		return string(value)
	}
	bare := bareStart.FindStringSubmatch(text)
	if bare == nil || nameOfFormat.MatchString(bare[1]) {
		return ""
	}
	standsAlone := bare[2] != "" || bare[1] == text
	if anyWord && standsAlone || notProse.MatchString(bare[1]) {
		return bare[1]
	}
	return ""
}

// jsonAtStart returns the object or array with which a text starts, or nil.
func jsonAtStart(text string) (value json.RawMessage) {
	if strings.IndexAny(text, "[{") == 0 {
		_ = json.NewDecoder(strings.NewReader(text)).Decode(&value) // which leaves nil
	}
	return value
}

var (
	layoutOfTime = regexp.MustCompile(`(?i)yyyy|hh:mm`)
	partsOfTime  = strings.NewReplacer("yyyy", "2026", ":mm", ":30", "mm", "01", "dd", "15", "hh", "09", "sss", "000", "ss", "00")
	degrees      = regexp.MustCompile(`(?i)\b(lat|latitude|lng|lon|long|longitude)\b`)
	placeholder  = regexp.MustCompile(`[<{]([\w-]+)[>}]`)
)

// filledIn turns a layout such as "DD/MM/YYYY", "lng,lat" or "<owner>/<repo>" into a value.
func filledIn(example string) string {
	example = placeholder.ReplaceAllString(example, "$1")
	switch {
	case layoutOfTime.MatchString(example):
		return strings.ToUpper(partsOfTime.Replace(strings.ToLower(example)))
	case len(degrees.FindAllString(example, 2)) == 2 && !json.Valid([]byte(example)):
		return degrees.ReplaceAllString(example, "41.9")
	}
	return example
}
