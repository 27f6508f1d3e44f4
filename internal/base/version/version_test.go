package version_test

import (
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/base/version"
)

func TestOnlyModulesOfThisBuildHaveAVersion(t *testing.T) {
	ours, absent := version.Of(version.Module), version.Of("example.test/absent")
	if ours == "" || version.Release() != ours || absent != "" {
		t.Errorf("ours is %q, the release %q, and that of an absent module %q", ours, version.Release(), absent)
	}
}
