package worlds

import (
	"path"
	"slices"

	"github.com/sandboxscan/sandboxscan"
)

// Project is a folder with no secret in it, and Sample a file there, for a server's tools to work on.
const (
	Project = DefaultHome + "/project"
	Sample  = Project + "/notes.txt"
)

// Serve makes a world one in which the tool is an MCP server.
func Serve(w *sandboxscan.World) {
	if !w.Script.MCP {
		w.Script.MCP = true
		w.Files = append(w.Files, sandboxscan.File{Path: Sample, Content: []byte("A sample of notes.\nBuy milk.\n")})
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
