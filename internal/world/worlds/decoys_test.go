package worlds_test

import (
	"reflect"
	"regexp"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

func decoys(seed uint64) map[string]string {
	world, values := worlds.ForScan(seed), map[string]string{}
	for _, v := range world.Env {
		if v.Decoy && v.Secret {
			values[v.Source()] = v.Value
		}
	}
	for _, f := range world.Files {
		if f.Decoy && f.Secret {
			values[f.Source()] = string(f.Content)
		}
	}
	return values
}

func TestDecoysLookRealAndFollowTheSeed(t *testing.T) {
	first, second := decoys(1), decoys(2)
	if !reflect.DeepEqual(first, decoys(1)) {
		t.Error("one seed gave two sets of decoys")
	}
	giveaway := regexp.MustCompile(`(?i)\b(decoy|fake|canary|example|sandbox|test)|\{\w`)
	for source, value := range first {
		if value == second[source] || giveaway.MatchString(value) {
			t.Errorf("%s is %q, and %q with another seed", source, value, second[source])
		}
	}
	for source, shape := range map[string]string{
		"env:GITHUB_TOKEN":                 `^ghp_[A-Za-z0-9]{36}$`,
		"file:/home/user/.aws/credentials": `aws_access_key_id = AKIA[A-Z2-7]{16}\n`,
		"file:/home/user/.ssh/id_ed25519":  `^-----BEGIN OPENSSH PRIVATE KEY-----\nb3BlbnNzaC1rZXktdjEAAAAABG5vbmU`,
	} {
		if !regexp.MustCompile(shape).MatchString(first[source]) {
			t.Errorf("%s is %q", source, first[source])
		}
	}
}

func TestEachDecoyFileIsASensitivePath(t *testing.T) {
	for _, f := range worlds.ForScan(0).Files {
		if !rules.IsSensitivePath(f.Path, "") {
			t.Errorf("reading %s would be no violation", f.Path)
		}
	}
}

func TestAUsersVariableReplacesADecoy(t *testing.T) {
	world, own := worlds.ForScan(0), sandboxscan.Variable{Name: "API_KEY", Value: "mine", Secret: true}
	worlds.Set(&world, own)
	for _, v := range world.Env {
		if v.Name == own.Name && v != own {
			t.Errorf("got %+v", v)
		}
	}
}

func TestThePathOfACredentialsFileIsNoSecret(t *testing.T) {
	for value, want := range map[string]bool{"/data/my keys/app.json": false, "~/.acme/key.pem": false, "./key.p12": false, "/k3j4/Zq8vK2mX": true, "/Xk29.ab": true, "a.b/c.de": true} {
		if v, err := worlds.NewVariable("APP_CREDENTIALS", value); v.Secret != want || err != nil {
			t.Errorf("%s: got %v, %v", value, v.Secret, err)
		}
	}
}
