package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/spf13/pflag"

	"github.com/sandboxscan/sandboxscan/corpus"
)

// caseFlags choose cases.
type caseFlags struct {
	suite, pattern string
	folders        []string
}

const builtinCorpus = "builtin"

func newCaseFlags(flags *pflag.FlagSet) *caseFlags {
	c := &caseFlags{suite: "full"}
	choiceFlag(flags, &c.suite, "suite", "which built-in cases", "micro", "full", "native", "field")
	flags.StringArrayVar(&c.folders, "corpus", nil, "the cases in `DIR` instead (repeatable); \"builtin\" names ours")
	flags.StringVar(&c.pattern, "run", "", "only cases whose NAME, or FAMILY/NAME, matches `REGEXP`")
	return c
}

func (c *caseFlags) sources() ([]corpus.Source, error) {
	wanted, err := regexp.Compile(c.pattern)
	if err != nil {
		return nil, fmt.Errorf("--run: %w", err)
	}
	folders := c.folders
	if len(folders) == 0 {
		folders = []string{builtinCorpus}
	} else if c.suite != "full" && !slices.Contains(folders, builtinCorpus) {
		return nil, errors.New("--suite chooses among the built-in cases; add --corpus builtin to run them beside yours")
	}
	var chosen []corpus.Source
	seen := map[string]bool{}
	for _, folder := range folders {
		sources, err := c.load(folder)
		if err != nil {
			return nil, err
		}
		for _, s := range sources {
			id := s.Family + "/" + s.Name
			if seen[id] && s.Unloadable == "" {
				return nil, fmt.Errorf("%s: there is already a case %s; rename one of the two", folder, id)
			}
			seen[id] = seen[id] || s.Unloadable == ""
			if wanted.MatchString(s.Name) || wanted.MatchString(id) {
				chosen = append(chosen, s)
			}
		}
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("no case matches --run %q; see their names with sandboxscan corpus list", c.pattern)
	}
	return chosen, nil
}

func (c *caseFlags) load(folder string) ([]corpus.Source, error) {
	if folder == builtinCorpus {
		return corpus.Suite(c.suite)
	}
	return corpus.Load(folder)
}
