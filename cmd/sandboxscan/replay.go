package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/safe"
)

// replayer returns what writes the command that shows a finding again.
// Variables and arguments take their values from shown, a world that is safe
// to print. Files are given by their paths, as they were to us.
func replayer(flags *pflag.FlagSet, given *worldFlags, shown sandboxscan.World) func(target string, f sandboxscan.Finding) string {
	values := map[string]string{}
	for _, v := range shown.Env {
		values[v.Name] = v.Value
	}
	var words []string
	for _, path := range given.envFiles {
		words = append(words, "--env-file", path)
	}
	for _, flag := range []struct {
		name  string
		pairs []string
	}{{"--env", given.env}, {"--secret", given.secrets}} {
		for _, pair := range flag.pairs {
			if name, _, hasValue := strings.Cut(pair, "="); hasValue {
				pair = name + "=" + values[name]
			}
			words = append(words, flag.name, pair)
		}
	}
	for _, arg := range shown.Args {
		words = append(words, "--arg", arg)
	}
	for _, name := range []string{"data-dir", "stdin", "detector", "fuel", "memory", "timeout"} {
		if flag := flags.Lookup(name); flag.Changed {
			words = append(words, "--"+name, flag.Value.String())
		}
	}
	if flags.Lookup("show-secrets").Value.String() == "true" {
		words = append(words, "--show-secrets")
	}
	words = append(words, "--seed", strconv.FormatUint(given.seed, 10))
	for i, word := range words {
		words[i] = shellQuote(word)
	}
	return func(target string, f sandboxscan.Finding) string {
		if strings.HasPrefix(target, "-") {
			target = "./" + target
		}
		scope := "--effort quick"
		if f.World > 0 {
			scope = "--world " + strconv.Itoa(f.World)
		}
		if len(f.Trigger) > 0 {
			var flags []string
			for _, change := range f.Trigger {
				flags = append(flags, "--trigger "+shellQuote(change))
			}
			scope = strings.Join(flags, " ")
		}
		return fmt.Sprintf("sandboxscan scan %s %s %s", shellQuote(target), strings.Join(words, " "), scope)
	}
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// shellQuote spells hidden characters out, since a report would escape them anyway.
func shellQuote(word string) string {
	switch {
	case plainWord.MatchString(word):
		return word
	case safe.Line(word) == word:
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return "$'" + safe.Line(strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(word)) + "'"
}
