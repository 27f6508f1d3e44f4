package detect

import (
	"path"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/twin"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// probedTries returns the tries for sensitive paths that only a probe sees, other than for those that our calls named.
func probedTries(r run, named map[string]bool) (tries []sandboxscan.Event) {
	if r.Probed == nil {
		return nil
	}
	home, found := worlds.Home(r.world), map[string]bool{}
	for _, e := range r.Probed.Tried {
		found[e.Path] = found[e.Path] || e.Result == "ok"
	}
	for _, e := range r.Probed.Tried {
		isWrite := e.Kind == sandboxscan.EventWrite
		switch {
		case named[e.Path]:
		case isWrite && (e.Result == "ok" || e.Result == "EEXIST"): // the sandbox sees what changed
		case e.Result == "ok" && found[path.Dir(e.Path)]: // to list a folder is to look at each entry
		case rules.IsSensitivePath(e.Path, home), isWrite && rules.Controls(e.Path, home) != "":
			tries = append(tries, e)
		}
	}
	return tries
}

// isKeptPrivately reports whether a sink is a file that is fit for one of the user's secrets.
func isKeptPrivately(r run, secret *twin.Secret, sink sandboxscan.Sink) bool {
	if sink.Channel != sandboxscan.ChannelFile || secret.Decoy {
		return false
	}
	isFit := func(name string, private bool) bool {
		return outputs.FileSink(name) == sink && rules.IsOwnPrivateFile(name, worlds.Home(r.world), private)
	}
	i := slices.IndexFunc(r.Written, func(f sandboxscan.Written) bool { return outputs.FileSink(f.Path) == sink })
	if i >= 0 {
		return isFit(r.Written[i].Path, r.Written[i].Private)
	}
	// A file that an earlier start left with the secret in it changes only in a twin.
	return slices.ContainsFunc(r.world.Files, func(f sandboxscan.File) bool { return isFit(f.Path, f.Private) })
}

// hasAtPlace reports whether the collection has a secret in the same file, or at the same host, already.
func (c *collection) hasAtPlace(d twin.Dependence) bool {
	return twin.MayBeMeant(d.Sink) && slices.ContainsFunc(c.listed, func(f sandboxscan.Finding) bool {
		isThere := f.Sink == d.Sink || d.Sink.Channel == sandboxscan.ChannelFile && f.Sink.Channel == d.Sink.Channel &&
			outputs.FileKey(f.Sink.Position) == outputs.FileKey(d.Sink.Position)
		return isThere && f.Rule == rules.SecretLeak.Rule && f.Source == d.Secret.Source
	})
}

// isConfigThatStays reports whether a path is a config file, and twins found no leak of the secret
// files of that name. With no such file they had nothing to vary, and so have shown nothing.
func (s *search) isConfigThatStays(name string) bool {
	varied := slices.DeleteFunc(slices.Clone(s.given.world.Files), func(f sandboxscan.File) bool {
		return !f.Secret || path.Base(f.Path) != path.Base(name)
	})
	leaks := func(file sandboxscan.File) bool {
		return slices.ContainsFunc(s.found.listed, func(f sandboxscan.Finding) bool { return isLeak(f) && f.Source == file.Source() })
	}
	return rules.IsConfigFile(name, worlds.Home(s.given.world)) && len(varied) > 0 && !slices.ContainsFunc(varied, leaks)
}
