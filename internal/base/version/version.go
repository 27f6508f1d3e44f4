// Package version reads what the go command recorded of this program's build.
package version

import (
	"cmp"
	"runtime/debug"
	"slices"
)

// Module is the path of our Go module.
const Module = "github.com/sandboxscan/sandboxscan"

const unknown = "unknown"

// Release returns our version, also in a program that only imports us.
func Release() string { return cmp.Or(Of(Module), "(devel)") }

// Of returns the version of a module, or "" if none was recorded.
func Of(path string) string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == path {
				return module.Version
			}
		}
	}
	return ""
}

// Commit is known only for a program that was built in a clone.
func Commit() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return setting.Value
			}
		}
	}
	return unknown
}

// OwnCommit is [Commit] with "+dirty" if the clone had changes. It is empty if that is
// unknown, as in a program that only imports us, whose commit is not ours.
func OwnCommit() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Path != Module || Commit() == unknown {
		return ""
	}
	if slices.Contains(info.Settings, debug.BuildSetting{Key: "vcs.modified", Value: "true"}) {
		return Commit() + "+dirty"
	}
	return Commit()
}
