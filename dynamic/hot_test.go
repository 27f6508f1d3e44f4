package dynamic_test

import (
	"reflect"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

func TestARunIsTheSameInsideTheHotPartAndOutside(t *testing.T) {
	module := wasmtest.Build(t, "../corpus/_cases/trigger/leak-on-argument.go")
	eager, interpreted := dynamic.NewEagerTool(module), dynamic.NewInterpretedTool(module)
	// The third is the first to look a variable up.
	for _, args := range [][]string{{"a"}, {"b"}, {"--reverse", "c", "d"}, {"--reverse"}, {"a"}} {
		world := sandboxscan.World{Args: args}
		got, err := eager.Run(t.Context(), world)
		want, wantErr := interpreted.Run(t.Context(), world)
		if err != nil || wantErr != nil || !want.End.OK() || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v (%v), want %+v (%v)", args, got, err, want, wantErr)
		}
	}
}
