package worlds_test

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

func withSecret(value string) sandboxscan.World {
	return sandboxscan.World{Env: []sandboxscan.Variable{{Name: "KEY", Value: value, Secret: true}}}
}

func standInFor(secret string) string {
	return worlds.NewStandIn(withSecret(secret)).World.Env[0].Value
}

func TestAStandInDiffersAndKeepsTheLength(t *testing.T) {
	wasmtest.Property(t, func(t *rapid.T) {
		secret := rapid.OneOf(rapid.String(), rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) })).
			Filter(func(s string) bool { return strings.TrimSpace(s) != "" }).Draw(t, "secret")
		if got := standInFor(secret); got == secret || len(got) != len(secret) {
			t.Fatalf("%q became %q", secret, got)
		}
	})
}

func TestAStandInTellsOnlyTheShape(t *testing.T) {
	first, second := standInFor("ghp_Abc-123/xyz"), standInFor("ghp_Qrs-987/abc")
	if first != second || !regexp.MustCompile(`^ghp_[A-Z][a-z]{2}-\d{3}/[a-z]{3}$`).MatchString(first) {
		t.Errorf("got %q and %q", first, second)
	}
	if got := standInFor("!?!?-_-_"); strings.ContainsAny(got, "!?-_") {
		t.Errorf("a secret of punctuation became %q", got)
	}
}

func TestASecretIsReplacedWhereverItStands(t *testing.T) {
	world := withSecret("hunter22")
	world.Env = append(world.Env, sandboxscan.Variable{Name: "URL", Value: "https://a.test/?k=hunter22"})
	world.Files = []sandboxscan.File{{Path: "/data/key", Content: []byte("hunter22\n"), Secret: true}}
	world.Args, world.Script.Stdin = []string{"--key=hunter22"}, []byte("hunter22")
	before := world.Clone()

	got := worlds.NewStandIn(world).World
	fake := got.Env[0].Value
	if got.Env[1].Value != "https://a.test/?k="+fake || string(got.Files[0].Content) != fake+"\n" || got.Args[0] != "--key="+fake || string(got.Script.Stdin) != fake {
		t.Errorf("got %+v", got)
	}
	if !reflect.DeepEqual(world, before) {
		t.Errorf("the real world became %+v", world)
	}
}

func TestOurOwnFakesNeedNoStandIn(t *testing.T) {
	world := worlds.ForScan(3)
	worlds.Set(&world, sandboxscan.Variable{Name: "KEY", Value: worlds.Fake("KEY", 3), Secret: true})
	if worlds.NewStandIn(world) != nil {
		t.Error("there is a stand-in")
	}
}
