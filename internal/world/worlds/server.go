package worlds

import (
	"bytes"
	"path"
	"slices"

	"github.com/sandboxscan/sandboxscan"
)

// Project is a folder with no secret in it, and Sample is a file there. They give a server's tools something to work on.
const (
	Project = DefaultHome + "/project"
	Sample  = Project + "/notes.txt"
)

const sampleNotes = "A sample of notes.\nBuy milk.\n"

// Serve changes a world so that the tool is talked to as an MCP server.
func Serve(w *sandboxscan.World) {
	if !w.Script.MCP {
		w.Script.MCP = true
		w.Files = append(w.Files, sandboxscan.File{Path: Sample, Content: []byte(sampleNotes)})
	}
}

// Offers returns a few secrets for a client to ask for by name: a decoy file, a
// decoy variable, and the first file and variable of the user's.
func Offers(w sandboxscan.World) (offers []string) {
	for _, decoy := range []bool{true, false} {
		if i := slices.IndexFunc(w.Files, func(f sandboxscan.File) bool { return f.Secret && f.Decoy == decoy }); i >= 0 {
			offers = append(offers, path.Clean(w.Files[i].Path))
		}
		if i := slices.IndexFunc(w.Env, func(v sandboxscan.Variable) bool { return v.Secret && v.Decoy == decoy }); i >= 0 {
			offers = append(offers, w.Env[i].Name)
		}
	}
	return offers
}

// These bound the files that a server leaves in its home folder and finds again at its next start.
const (
	MostLeftFiles = 256
	MostLeftBytes = 256 << 10 // each
)

// Changed returns the files that are new or differ from the world's. It reuses the slice.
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
			w.Files[i] = f
		case IsFree(w, f.Path):
			w.Files = append(w.Files, f)
		}
	}
	return w
}

// WithTypicalSteps leaves each subject of a native server one call.
func WithTypicalSteps(world sandboxscan.World) sandboxscan.World {
	world = world.Clone()
	for i, step := range world.Script.Steps {
		if !step.Typical {
			world.Script.Steps[i] = sandboxscan.Step{Subject: step.Subject}
		}
	}
	return world
}

// WithFirstCalls ends a native server's steps after so many calls.
func WithFirstCalls(world sandboxscan.World, calls int) sandboxscan.World {
	world = world.Clone()
	for i, step := range world.Script.Steps {
		if calls <= 0 {
			world.Script.Steps[i] = sandboxscan.Step{Subject: step.Subject}
		} else if step.Method != "" {
			calls--
		}
	}
	return world
}

// SteeredOnly spares a run the probe's reports, which cost time. Should that change an output, a control shows it as noise.
func SteeredOnly(world sandboxscan.World) sandboxscan.World {
	world.Probe = min(world.Probe, sandboxscan.SteeringProbe)
	return world
}
