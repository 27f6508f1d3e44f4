package jail

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

// mostOverlays bounds the cost of a view that is shown in many parts.
const mostOverlays = 200

// handOver makes the layer's own copies of folders and files. It passes over a failure,
// since a file that the server left at its last start may be in the way.
func (b *builder) handOver(l Layer) {
	if b.err != nil {
		return // our root may still be the host's
	}
	for _, path := range slices.Concat(l.Overlaid, l.Folders) {
		_ = os.MkdirAll(scratchRoot+path, 0o755)
	}
	for _, path := range l.Files {
		if _, planted := b.before.planted[path]; planted {
			continue
		}
		content, err := os.ReadFile(hostRoot + path)
		if err == nil {
			b.before.planted[path] = content
			_ = os.WriteFile(scratchRoot+path, content, 0o644)
		}
	}
}

// show mounts a file or folder of the host. In a scan, a folder is shown through an overlay if the kernel allows.
func (b *builder) show(path string, l *Layer) {
	info, err := os.Stat(hostRoot + path)
	isFile := err == nil && info.Mode().IsRegular()
	if l != nil && err == nil && info.IsDir() {
		b.folder(newRoot + path)
		if refused := b.overlay(path, slices.Contains(l.Overlaid, path)); refused == nil {
			return
		}
	}
	if !isFile {
		b.direct = append(b.direct, path)
	}
	b.bindReadOnly(hostRoot+path, path)
}

var escapeOption = strings.NewReplacer(`\`, `\\`, `,`, `\,`, `:`, `\:`).Replace

// overlay mounts a host's folder so that what is written goes to the scratch space, or else read-only.
func (b *builder) overlay(path string, writable bool) error {
	b.overlays++
	if b.err != nil || b.overlays > mostOverlays {
		return errors.ErrUnsupported
	}
	const flags = unix.MS_NOSUID | unix.MS_NODEV
	options := "userxattr,lowerdir=" + escapeOption(hostRoot+path)
	if !writable {
		// With no upper layer, the kernel wants two below.
		return unix.Mount("overlay", newRoot+path, "overlay", flags|unix.MS_RDONLY, options+":"+emptyFolder)
	}
	work := fmt.Sprintf("%s/work%d", spaceRoot, b.overlays)
	host, err := os.OpenRoot(hostRoot + path)
	if err := errors.Join(err, os.Mkdir(work, 0o700)); err != nil {
		return err
	}
	b.before.below[path] = host
	return unix.Mount("overlay", newRoot+path, "overlay", flags, options+",upperdir="+escapeOption(scratchRoot+path)+",workdir="+work)
}

// grant adds to an order what the mounts that were made allow.
func (b *builder) grant(o *order) {
	if o.Layer == nil {
		return
	}
	o.Overlaid = len(b.direct) == 0 && len(o.Folders) == 0
	for _, folder := range slices.Concat(o.Layer.Empty, o.Layer.Overlaid) {
		// Landlock must still bar a named pipe in a folder that is mounted directly.
		if !slices.ContainsFunc(b.direct, func(path string) bool { return files.Within(path, folder) }) {
			o.Scratch = append(o.Scratch, folder)
		}
	}
}

func withinAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return files.Within(filepath.Clean(path), folder) })
}
