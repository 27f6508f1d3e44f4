package jail

import (
	"io/fs"
	"os"
	"path/filepath"
)

// The command's user inside the jail, and who that is outside when we are root.
const insideUser, nobody = 1000, 65534

// Own makes the command's user the owner of all in a folder of our cache, as it is already unless it
// [RunsAsStranger]. It can then change any of those files in its layer. The host's stay out of its reach.
func Own(folder string) error {
	if !RunsAsStranger() {
		return nil
	}
	return filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Lchown(path, nobody, nobody)
	})
}
