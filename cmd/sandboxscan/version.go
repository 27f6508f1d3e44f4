package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
)

// version is what --version prints after the program's name.
func version() string {
	release, commit := builtFrom()
	return fmt.Sprintf("%s (commit %s, %s, %s/%s)", release, commit, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// builtFrom returns what the go command recorded. It knows the commit only in a clone.
func builtFrom() (release, commit string) {
	if info, ok := debug.ReadBuildInfo(); ok {
		release = info.Main.Version
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				commit = setting.Value
			}
		}
	}
	return cmp.Or(release, "(devel)"), cmp.Or(commit, "unknown")
}
