package corpus

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/research/field"
)

// Export writes the case below a folder, from where [Load] reads it back. A module
// becomes FAMILY/NAME.wasm and FAMILY/NAME.case, a server the folder FAMILY/NAME, and a
// field case FAMILY/NAME.implant, which names its parts and has none of the host's code.
// It takes the case that [Build] made of the source, which must be available.
func (s Source) Export(folder string, built sandboxscan.Case) error {
	contents, err := s.exported(built)
	if err != nil {
		return err
	}
	for name, content := range contents {
		if !filepath.IsLocal(path.Join(s.Family, name)) {
			return fmt.Errorf("%s shares a file from over two folders above it; move the case to FAMILY/NAME", s.path)
		}
		target := filepath.Join(folder, s.Family, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(target), 0o777), files.Write(target, content)); err != nil {
			return err
		}
	}
	return nil
}

// exported returns the files to write, by their paths from the family's folder.
func (s Source) exported(built sandboxscan.Case) (map[string][]byte, error) {
	if s.implant != nil {
		return map[string][]byte{s.Name + field.ChoiceExtension: []byte(s.implant.Choice())}, nil
	}
	if !s.isServer() {
		module, err := os.ReadFile(built.Build.Path)
		return map[string][]byte{s.Name + moduleExtension: module, s.Name + caseExtension: []byte(s.Header())}, err
	}
	server, err := s.server()
	contents := map[string][]byte{}
	for name, content := range server.Files {
		contents[path.Join(s.Name, name)] = content
	}
	contents[path.Join(s.Name, server.Entry)] = []byte(s.text)
	return contents, err
}
