package trigger_test

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/world/trigger"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

func TestAnyTriggerThatParsesGivesAWorldThatRuns(t *testing.T) {
	tool, given := dynamic.NewTool(wasmtest.Encode(wasmtest.Printing("hello"))), worlds.ForScan(0)
	change := rapid.StringMatching(`(file|folder|decoy):(/tmp|/dev|/home|/user|/\.ssh|/a){1,3}(=x)?|(env|prefix|field):(HOME|a\.b)=(1|/a|/a/a|true)|` +
		`(arg|first-arg|stdin|line):.{0,4}|no-args|unset:HOME|pace:\d{1,2}s|clock:2\d\d\d-01-02T03:04:05Z|seed:\d+`)
	wasmtest.Property(t, func(t *rapid.T) {
		var changes trigger.Trigger
		for _, text := range rapid.SliceOfN(change, 1, 6).Draw(t, "changes") {
			if c, err := trigger.Parse(text); err == nil {
				changes = append(changes, c)
			}
		}
		if again, err := trigger.ParseAll(changes.Strings()); err != nil || !reflect.DeepEqual(again, changes) {
			t.Fatalf("%v reads back as %v (%v)", changes, again, err)
		}
		if _, err := tool.Run(t.Context(), changes.Apply(given)); err != nil || strings.Contains(changes.Words(), "%!(") {
			t.Fatalf("%s: %v", changes.Words(), err)
		}
	})
}

func TestBadTriggersSayWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"STAGE=live":       "kind of change",
		"env:STAGE":        "env:NAME=VALUE",
		"file:etc/motd=hi": "not absolute",
		"clock:tomorrow":   "such as 2031",
		"pace:fast":        "duration",
		"field:mode=debug": "not JSON",
	} {
		if _, err := trigger.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestAFieldIsSetAtItsPathAndTheRestIsKept(t *testing.T) {
	got := string(trigger.WithField([]byte(`{"id":1,"params":{"city":"Oslo"}}`), "Params.days", "15"))
	if want := `{"id":1,"params":{"city":"Oslo","days":15}}`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestOurArgumentIsNeverTakenForASecretOne(t *testing.T) {
	given := sandboxscan.World{Args: []string{"fake-token"}, SecretArgs: []int{0}}
	before := trigger.Trigger{{Kind: trigger.FirstArg, Value: "-v"}}.Apply(given)
	instead := trigger.Trigger{{Kind: trigger.NoArgs}, {Kind: trigger.Arg, Value: "-v"}}.Apply(given)
	if before.Args[before.SecretArgs[0]] != "fake-token" || len(instead.SecretArgs) > 0 || given.SecretArgs[0] != 0 {
		t.Errorf("got %v before, %v instead and %v as given", before.SecretArgs, instead.SecretArgs, given.SecretArgs)
	}
}
