package configfile

import (
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/client/credential"
)

// withFakes returns the entries' servers with fakes in place of their credentials.
func withFakes(f *credential.Faker, entries []entry) (servers []Server) {
	// A credential may first appear where nothing marks it as one.
	for _, e := range entries {
		fakeServer(f, e.Server)
		f.Env(e.unused)
	}
	for _, e := range entries {
		servers = append(servers, fakeServer(f, e.Server))
	}
	return servers
}

func fakeServer(f *credential.Faker, s Server) Server {
	s.Name, s.Dir, s.Problem = f.Label(s.Name), f.Label(s.Dir), f.Label(s.Problem)
	s.Env = f.Env(s.Env)
	if len(s.Command) > 0 {
		program := f.Value("", s.Command[0])
		s.Command, s.SecretArgs = f.Args(s.Command[1:])
		s.Command = slices.Insert(s.Command, 0, program)
	}
	return s
}

// FakeArgs is [credential.FakeArgs].
func FakeArgs(args []string, seed uint64) (faked []string, secret []int) {
	return credential.FakeArgs(args, seed)
}

// Credentials is [credential.Find].
func Credentials(env []sandboxscan.Variable, args []string) []string {
	return credential.Find(env, args)
}

// Redact is [credential.Redact].
func Redact(args []string) []string { return credential.Redact(args) }
