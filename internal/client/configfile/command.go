package configfile

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

// maxSpacesInPath bounds the search for the end of a program's path.
const maxSpacesInPath = 16

var windowsProgram = regexp.MustCompile(`(?i)^[a-z]:[\\/][^"]*?\.(?:exe|cmd|bat)\b`)

// splitCommand separates a program from the arguments written after it.
func splitCommand(text string, hasArgs bool, isFile func(path string) bool) ([]string, error) {
	text = strings.TrimSpace(text)
	program := windowsProgram.FindString(text)
	parts := strings.SplitN(text, " ", maxSpacesInPath)
	for i := range parts {
		if path := strings.Join(parts[:i+1], " "); isFile(path) {
			program = path
		}
	}
	if program == "" && hasArgs && text[0] == '/' && strings.Contains(parts[len(parts)-1], "/") && !strings.Contains(text, " -") && !strings.Contains(text, " /") {
		program = text // a path on another machine
	}
	words, err := splitWords(text[len(program):])
	if program != "" {
		words = slices.Insert(words, 0, program)
	}
	return words, err
}

var (
	// A backslash is taken as it stands, for Windows paths, except before a space or a quote.
	wordPart      = regexp.MustCompile(`(?s)\s+|"(?:\\"|[^"])*"|'[^']*'|\$\{[^{}]*\}|\\[ "']|.`)
	shellOperator = regexp.MustCompile(`^(?:&&?|\|\|?|;|<|\d?>.*)$`)
)

func splitWords(text string) (words []string, err error) {
	var word, written strings.Builder
	for _, part := range wordPart.FindAllString(text+"\n", -1) {
		switch {
		case strings.TrimSpace(part) == "":
			if shellOperator.MatchString(written.String()) {
				return nil, errors.New(`the command needs a shell; make it "sh", with "-c" and this text as its "args"`)
			}
			if written.Len() > 0 {
				words = append(words, word.String())
			}
			word.Reset()
			written.Reset()
			continue
		case part == `"` || part == "'":
			return nil, errors.New(`a quote in the command is never closed; close it, or move the arguments to "args"`)
		case part[0] == '"':
			word.WriteString(strings.ReplaceAll(part[1:len(part)-1], `\"`, `"`))
		case part[0] == '\'':
			word.WriteString(part[1 : len(part)-1])
		case part[0] == '\\':
			word.WriteString(part[len(part)-1:])
		default:
			word.WriteString(part)
		}
		written.WriteString(part)
	}
	return words, nil
}

var (
	cmdProgram = regexp.MustCompile(`(?i)(?:^|[\\/])cmd(?:\.exe)?$`)
	cmdSwitch  = regexp.MustCompile(`(?i)^/[cdkqs]$`)
	envProgram = regexp.MustCompile(`^(?:(?:/usr)?/bin/)?env$`)
	assignment = regexp.MustCompile(`(?s)^([A-Za-z_]\w*)=(.*)`)
)

// unwrap removes "cmd /c" and "env NAME=VALUE" from the start of a command.
func unwrap(words []string) (command []string, assigned []*node, err error) {
	for len(words) > 0 && words[0] != "" {
		switch first, rest := words[0], words[1:]; {
		case assignment.MatchString(first):
			name, value, _ := strings.Cut(first, "=")
			words, assigned = rest, append(assigned, &node{name: name, kind: scalar, text: value})
		case envProgram.MatchString(first):
			for len(rest) > 0 && slices.Contains([]string{"-i", "-", "--"}, rest[0]) {
				rest = rest[1:]
			}
			if len(rest) > 0 && strings.HasPrefix(rest[0], "-") { // left for env itself to understand
				return words, assigned, nil
			}
			words = rest
		case cmdProgram.MatchString(first) && len(rest) > 0 && cmdSwitch.MatchString(rest[0]):
			for len(rest) > 0 && cmdSwitch.MatchString(rest[0]) {
				rest = rest[1:]
			}
			if words = rest; len(rest) == 1 {
				if words, err = splitWords(rest[0]); err != nil {
					return nil, nil, err
				}
			}
		default:
			return words, assigned, nil
		}
	}
	return nil, nil, errors.New("the command names no program; add the one that starts the server")
}
