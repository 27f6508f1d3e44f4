package sandboxed

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/guard/policy"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/mounts"
)

// warnings returns a sentence for each grant that is likely missing or too wide. folders are the server's, at their real paths.
func warnings(server policy.Server, needs mounts.Needs, folders []sandboxscan.Folder, o Options) (all []string) {
	const grantIt = ", which is not granted; add it with --read or --write, or in the policy"
	for _, folder := range needs.Folders {
		if !isGranted(folder, folders) {
			all = append(all, "an argument names the folder "+folder+grantIt)
		}
	}
	for _, v := range server.Env {
		path := files.Real(v.Value)
		_, noFolder := os.Stat(filepath.Dir(path))
		isShown := isGranted(path, folders) || slices.ContainsFunc(needs.Binds, func(bound string) bool { return files.Within(path, bound) })
		isPath := filepath.IsAbs(v.Value) && filepath.Dir(path) != "/" && noFolder == nil
		if isPath && !isShown && v.Name != "HOME" && v.Name != "PATH" {
			all = append(all, "the variable "+v.Name+" names a path"+grantIt)
		}
	}
	writable := slices.DeleteFunc(slices.Clone(folders), func(f sandboxscan.Folder) bool { return !f.Writable })
	if slices.ContainsFunc(needs.Code, func(c mounts.Code) bool { return isGranted(c.Path, writable) }) {
		all = append(all, "its code is in a folder that it may write to; grant a folder that holds only its data")
	}
	if slices.ContainsFunc(o.Hide, func(path string) bool { return isGranted(path, writable) }) {
		all = append(all, "the guard's own files are in a folder that it may write to, and one that you replace or rotate there is no longer hidden; move them out")
	}
	return all
}
