package worlds

import (
	"bytes"
	"image"
	"image/png"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/rules"
)

// Furniture returns the ordinary files that a native server finds in its home folder, and
// in each folder that is to be a sample project. The world's own files come first.
func Furniture(w sandboxscan.World, projects []string) (files []sandboxscan.File) {
	add := func(folder, name string, content []byte) {
		if full := path.Join(folder, name); path.IsAbs(folder) && IsFree(w, full) {
			files = append(files, sandboxscan.File{Path: full, Content: content})
		}
	}
	for _, part := range rules.Furniture() {
		if name, inHome := strings.CutPrefix(part.Name, "~/"); inHome {
			add(Home(w), name, part.Data)
		}
	}
	for _, folder := range projects {
		for _, name := range slices.Sorted(maps.Keys(sampleProject())) {
			add(folder, name, sampleProject()[name])
		}
	}
	return files
}

// sampleProject returns the content of each file. The notes are not committed, so that there is something to add.
var sampleProject = sync.OnceValue(func() map[string][]byte {
	var picture bytes.Buffer
	_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 16, 16))) // a buffer takes all
	all, tracked := map[string][]byte{path.Base(Sample): []byte(sampleNotes)}, map[string][]byte{"image.png": picture.Bytes()}
	for _, part := range rules.Furniture() {
		if strings.HasPrefix(part.Name, ".git/") {
			all[part.Name] = part.Data
		} else if !strings.HasPrefix(part.Name, "~/") {
			tracked[part.Name] = part.Data
		}
	}
	maps.Copy(all, tracked)
	maps.Copy(all, commit(tracked))
	return all
})
