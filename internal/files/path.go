package files

import "strings"

// Within reports whether a clean path with slashes is a folder, or lies below it.
func Within(path, folder string) bool {
	return strings.HasPrefix(path+"/", strings.TrimSuffix(folder, "/")+"/")
}
