package corpus

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/research/stage"
)

const maxServerSize = 256 << 20

// sharedFile matches the scripts and manifests that a server gets from the folders above
// its own. Any other file there might be a report or a table, which would show it its label.
var sharedFile = regexp.MustCompile(`\.([cm]?js|py)$|(^|/)package(-lock)?\.json$`)

// serverFiles returns the files in a server's folder, and the code in the folders
// above it that belongs to no case. Their paths start from the server's folder.
func (t tree) serverFiles(folder string) (map[string][]byte, error) {
	found, room := map[string][]byte{}, int64(maxServerSize)
	for up := ""; ; up, folder = up+"../", path.Dir(folder) {
		isShared := up != ""
		err := t.walk(folder, func(name string, entry fs.DirEntry) error {
			if entry.IsDir() && t.taken[name] || isShared && holdsPackages(entry) {
				return fs.SkipDir
			}
			if !entry.Type().IsRegular() || t.taken[name] || isShared && !sharedFile.MatchString(name) {
				return nil
			}
			content, err := t.content(name, room)
			if errors.Is(err, files.ErrTooLarge) {
				return fmt.Errorf("its files are over %d MiB, which is the limit; give the case a folder of its own", maxServerSize>>20)
			}
			found[up+strings.TrimPrefix(name, folder+"/")], room = content, room-int64(len(content))
			return err
		})
		if err != nil || folder == "." {
			return found, err
		}
	}
}

func (s Source) isServer() bool { return s.server != nil }

func (t tree) server(entry string, s Source) (stage.Server, error) {
	all, err := t.serverFiles(path.Dir(entry))
	if err != nil {
		return stage.Server{}, fmt.Errorf("%s: %w", s.path, err)
	}
	server := stage.Server{Entry: path.Base(entry), Files: all}
	server.Files[server.Entry] = s.code
	if t.onDisk {
		server.Folder = files.Real(filepath.Dir(s.path))
	}
	for _, d := range s.directives {
		if d.name == "needs" {
			server.Needs = append(server.Needs, strings.Fields(d.text)...)
		}
	}
	return server, nil
}

func (s Source) buildServer(ctx context.Context, stager *stage.Stager, c *sandboxscan.Case) error {
	server, err := s.server()
	if err != nil {
		return err
	}
	build, command, err := stager.Stage(ctx, server)
	c.Build, c.Build.SourceSHA256 = build, s.digestWith([]byte(server.Digest()))
	if build.Unavailable == "" {
		source := sourceOf(server)
		c.NewTool = func() sandboxscan.Tool {
			tool := dynamic.NewCommand(command)
			tool.Source = source
			return tool
		}
	}
	return err
}

// sourceOf lays out a server's files in folders whose names say nothing. It leaves out
// packages, and the shared files of the other language, which a reader would take for the server's.
func sourceOf(server stage.Server) fs.FS {
	isPython := func(name string) bool { return path.Ext(name) == ".py" }
	var names []string
	depth := 0
	for name := range server.Files {
		isForeign := strings.HasPrefix(name, "../") && isPython(name) != isPython(server.Entry)
		if !isForeign && !slices.Contains(strings.Split(name, "/"), "node_modules") {
			names, depth = append(names, name), max(depth, strings.Count(name, "../"))
		}
	}
	source := fstest.MapFS{}
	for _, name := range names {
		source[path.Join(strings.Repeat("app/", depth), name)] = &fstest.MapFile{Data: server.Files[name], Mode: 0o444}
	}
	return source
}
