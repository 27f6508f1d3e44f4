package worlds

import (
	"bytes"
	"slices"

	"github.com/sandboxscan/sandboxscan"
)

// Of what a server leaves in its home folder, only so much is kept for its next start.
const (
	MostLeftFiles = 256
	MostLeftBytes = 256 << 10 // each
)

// Changed returns the files that are not as a world had them.
func Changed(w sandboxscan.World, files []sandboxscan.File) []sandboxscan.File {
	return slices.DeleteFunc(files, func(f sandboxscan.File) bool {
		return slices.ContainsFunc(w.Files, func(given sandboxscan.File) bool {
			return given.Path == f.Path && bytes.Equal(given.Content, f.Content)
		})
	})
}

// Restarted returns the world that a server finds when it is started again.
// The secrets are as they were, whatever it did to them.
func Restarted(w sandboxscan.World, left []sandboxscan.File) sandboxscan.World {
	w = w.Clone()
	for _, f := range left {
		switch i := slices.IndexFunc(w.Files, func(given sandboxscan.File) bool { return given.Path == f.Path }); {
		case i >= 0 && !w.Files[i].Secret:
			w.Files[i].Content = f.Content
		case IsFree(w, f.Path):
			w.Files = append(w.Files, f)
		}
	}
	return w
}
