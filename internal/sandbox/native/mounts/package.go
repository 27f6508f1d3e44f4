package mounts

import (
	"bytes"
	"cmp"
	"net/mail"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/source"
)

// findEntry finds the script, module or program that the command starts.
func (f *finder) findEntry(args []string) {
	if !runsCode(f.Program) {
		f.Entry = files.Real(f.Program)
	}
	for i, arg := range args {
		if arg == "-m" && i+2 == f.Starters {
			f.Entry, f.Module, f.OwnArguments = "", args[i+1], f.Starters
			return
		}
		// A later script is what a runner such as tsx runs, unless it is the value of an option.
		isOperand := i == 0 || !strings.HasPrefix(args[i-1], "-")
		for _, path := range []string{f.absolute(arg), f.absolute(arg + ".js")} {
			if exists(path) && (i+1 == f.Starters || isOperand && IsCode(arg)) {
				f.Entry, f.OwnArguments = files.Real(path), i+1
			}
		}
	}
}

func (f *finder) findPackage() sandboxscan.Package {
	entry := f.Entry
	switch module := strings.ReplaceAll(f.Module, ".", "/"); {
	case module != "":
		return cmp.Or(f.distribution(func(string) []string { return []string{module + "/", module + ".py,"} }), f.nearestPackage(f.Dir))
	case entry == "":
		return sandboxscan.Package{}
	}
	installed := f.distribution(func(site string) []string {
		relative, _ := filepath.Rel(site, entry)
		return []string{relative + ","}
	})
	return cmp.Or(installed, f.nearestPackage(entry))
}

// distribution returns the installed Python package whose list of files has a line with one of the starts given for its folder.
func (f *finder) distribution(starts func(site string) []string) sandboxscan.Package {
	for _, site := range f.Code {
		records, _ := filepath.Glob(filepath.Join(site.Path, "*.dist-info", "RECORD"))
		for _, record := range records {
			listed := "\n" + string(readDistInfo(record))
			if !slices.ContainsFunc(starts(site.Path), func(start string) bool { return strings.Contains(listed, "\n"+start) }) {
				continue
			}
			metadata := readDistInfo(filepath.Join(filepath.Dir(record), "METADATA"))
			if message, err := mail.ReadMessage(bytes.NewReader(metadata)); err == nil {
				return sandboxscan.Package{Name: message.Header.Get("Name"), Version: message.Header.Get("Version")}
			}
		}
	}
	return sandboxscan.Package{}
}

func (f *finder) nearestPackage(path string) sandboxscan.Package {
	for ; !f.isShared(path) && path != filepath.Dir(path); path = filepath.Dir(path) {
		if found := source.PackageIn(path); found.Name != "" {
			return found
		}
	}
	return sandboxscan.Package{}
}

func readDistInfo(path string) []byte {
	const largest = 4 << 20
	content, _ := files.ReadRegular(path, largest)
	text, _ := files.Text(content)
	return []byte(text)
}
