// Package version reads what the go command recorded of this program's build.
package version

import (
	"cmp"
	"runtime/debug"
)

// Module is the path of our Go module.
const Module = "github.com/sandboxscan/sandboxscan"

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
	return "unknown"
}
