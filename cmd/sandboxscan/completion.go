package main

import (
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// listedValues ends the help of a flag that takes one of a few names.
var listedValues = regexp.MustCompile(`: ([a-z0-9-]+(?:, [a-z0-9-]+)*)$`)

// addCompletion reads each flag's values from its help text, so that the two cannot disagree.
func addCompletion(cmd *cobra.Command) {
	if takesNoArgument := cmd.Use == cmd.Name(); takesNoArgument {
		cmd.ValidArgsFunction = cobra.NoFileCompletions
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		_ = cmd.RegisterFlagCompletionFunc(flag.Name, completeValue(flag)) // it fails if the flag has its own
	})
	for _, child := range cmd.Commands() {
		addCompletion(child)
	}
}

func completeValue(flag *pflag.Flag) cobra.CompletionFunc {
	kind, usage := pflag.UnquoteUsage(flag)
	if list := listedValues.FindStringSubmatch(usage); list != nil {
		return cobra.FixedCompletions(strings.Split(list[1], ", "), cobra.ShellCompDirectiveNoFileComp)
	}
	switch kind {
	case "DIR":
		return completeFolders
	case "FILE", "PATH", "LOCK", "KEY", "KEY.pub":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	}
	return cobra.NoFileCompletions
}

var completeFolders = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)

func completeFiles(extensions ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt)
}

// addCobraCommands adds help and completion now, to give them examples.
func addCobraCommands(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	const bash = "  source <(sandboxscan completion bash)"
	for path, example := range map[string]string{
		"help":                  "  sandboxscan help corpus export",
		"completion":            bash,
		"completion bash":       bash,
		"completion zsh":        "  source <(sandboxscan completion zsh)",
		"completion fish":       "  sandboxscan completion fish | source",
		"completion powershell": "  sandboxscan completion powershell | Out-String | Invoke-Expression",
	} {
		if cmd, _, err := root.Find(strings.Fields(path)); err == nil {
			cmd.Example = example
		}
	}
}
