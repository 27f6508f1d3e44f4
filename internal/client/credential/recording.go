package credential

import (
	"maps"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
)

// FakeRecording returns the replies of a recording with a fake in place of each credential that
// it holds, and of each secret variable of a world. Ids are kept, even if they look random.
func FakeRecording(r replies.Recording, world sandboxscan.World) []sandboxscan.Reply {
	f := NewFaker(world.Seed)
	f.onlyMarked = true
	f.Env(r.Sent)
	for _, reply := range r.Replies {
		for _, name := range slices.Sorted(maps.Keys(reply.Header)) {
			if name != "Www-Authenticate" { // which only asks for one
				f.Value(name, reply.Header[name])
			}
		}
		f.Value("", string(reply.Body))
	}
	for _, v := range world.Env {
		if v.Secret && !v.Decoy && strings.TrimSpace(v.Value) != "" {
			f.Value(v.Name, v.Value)
			f.fake(strings.TrimSpace(v.Value))
		}
	}
	for credential, fake := range f.fakes {
		if fake[0] == '0' && credential[0] != '0' { // it may be a number in JSON
			f.fakes[credential] = "1" + fake[1:]
		}
	}
	faked := slices.Clone(r.Replies)
	for i, reply := range faked {
		faked[i].Path, faked[i].Body, faked[i].Header = f.Label(reply.Path), []byte(f.Label(string(reply.Body))), map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(reply.Header)) {
			faked[i].Header[name] = f.Label(reply.Header[name])
		}
	}
	return faked
}
