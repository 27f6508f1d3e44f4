// Package source reads a server that is written in JavaScript, TypeScript or Python, and runs none of it.
//
// The packages below it parse each language into one kind of tree, and follow data through that. All may use base, rules, text and world.
package source

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/crash"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/base/timing"
	"github.com/sandboxscan/sandboxscan/internal/source/javascript"
	"github.com/sandboxscan/sandboxscan/internal/source/python"
	"github.com/sandboxscan/sandboxscan/internal/source/taint"
	"github.com/sandboxscan/sandboxscan/internal/source/tree"
)

// A Server is the source of one.
type Server struct {
	sandboxscan.Code
	Language tree.Language
	// Folder is that from which places are named.
	Folder string
	// Program is nil if the server cannot be read, and Unreadable then completes "..., since ".
	Program    *tree.Program
	Unreadable string
}

// kept has a tool's source, once it has been read. It is a place to keep it, since an analysis is not told the world.
var kept = &sandboxscan.Analysis[*timing.Shared[*Server]]{
	Run: func(context.Context, sandboxscan.Tool) (*timing.Shared[*Server], error) {
		return &timing.Shared[*Server]{}, nil
	},
}

// Of reads a tool's source, once for all who ask. The error matches [errors.ErrUnsupported] if it has none.
func Of(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (*Server, error) {
	if tool.Locate == nil {
		return nil, errNoSource
	}
	shared, err := kept.Of(ctx, tool)
	if err != nil {
		return nil, err
	}
	return shared.Get(ctx, func(ctx context.Context) (*Server, error) {
		code, err := tool.Locate(world)
		if err != nil {
			return nil, err
		}
		return Read(ctx, code)
	})
}

// Read takes code that is complete. It fails only if the context ends.
func Read(ctx context.Context, code sandboxscan.Code) (*Server, error) {
	s := &Server{Code: code, Language: languageOf(code), Folder: folderOf(code)}
	allowed := tree.Files{Folder: s.Folder, Paths: code.Paths, Hidden: code.Hidden, IsProject: code.Package.Name != ""}
	err := crash.AsError("reading it", func() (err error) {
		if s.Language == tree.Python {
			s.Program, err = python.Load(ctx, code.Entry, code.Module, moduleFolders(code), allowed)
		} else {
			s.Program, err = javascript.Load(ctx, code.Entry, allowed)
		}
		return err
	})
	if err != nil {
		s.Program, s.Unreadable = nil, err.Error()
	}
	return s, ctx.Err()
}

// Follow returns what the server could do from a start, whose entry it fills in. If it cannot be read, that is the result's one gap.
func (s *Server) Follow(ctx context.Context, start taint.Start) (result *taint.Result, err error) {
	if s.Program == nil {
		return &taint.Result{Gaps: []string{s.Unreadable}}, nil
	}
	start.Entry, start.Starters = s.Entry, s.Starters
	err = crash.AsError("following it", func() (err error) {
		result, err = taint.Analyse(ctx, s.Program, start)
		return err
	})
	if err != nil && ctx.Err() == nil {
		return &taint.Result{Gaps: []string{err.Error()}}, nil
	}
	return result, err
}

// folderOf returns the nearest folder above the entry that has a named package's manifest, or else the entry's own.
func folderOf(code sandboxscan.Code) string {
	if code.Entry == "" {
		return code.Dir
	}
	for folder := filepath.Dir(code.Entry); mayRead(code, folder); folder = filepath.Dir(folder) {
		if manifestIn(folder).Name == code.Package.Name && code.Package.Name != "" {
			return folder
		}
	}
	return filepath.Dir(code.Entry)
}

func mayRead(code sandboxscan.Code, folder string) bool {
	return folder != "/" && slices.ContainsFunc(code.Paths, func(path string) bool { return files.Within(folder, path) })
}

// moduleFolders returns where Python would look. The folders above the entry come last, for a script that adds one to its path.
func moduleFolders(code sandboxscan.Code) []string {
	folders := []string{code.Dir, filepath.Join(code.Dir, "src")}
	if code.Entry != "" {
		folders = slices.Insert(folders, 0, filepath.Dir(code.Entry))
	}
	for _, path := range code.Paths {
		environments, _ := filepath.Glob(filepath.Join(path, "*venv", "lib", "python*", "site-packages"))
		folders = append(folders, environments...)
		if filepath.Base(path) == "site-packages" {
			folders = append(folders, path)
		}
	}
	for folder := filepath.Dir(folders[0]); mayRead(code, folder); folder = filepath.Dir(folder) {
		folders = append(folders, folder, filepath.Join(folder, "src"))
	}
	return folders
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
