package journal_test

import (
	"os"
	"runtime"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/base/journal"
)

func TestATornLineCostsOnlyItself(t *testing.T) {
	t.Setenv("SANDBOXSCAN_CACHE", t.TempDir())
	first := journal.Open[string]("job")
	first.Add("whole", "a")
	first.Add("torn", "b")
	first.Close(false)
	info, err := os.Stat(first.Path())
	if err != nil || os.Truncate(first.Path(), info.Size()-3) != nil {
		t.Fatal("cannot tear the journal:", err)
	}
	second := journal.Open[string]("job")
	second.Add("later", "c")
	second.Close(false)

	third := journal.Open[string]("job")
	defer third.Close(true)
	for key, want := range map[string]string{"whole": "a", "torn": "", "later": "c"} {
		if got, _ := third.Get(key); got != want {
			t.Errorf("%s is %q, want %q", key, got, want)
		}
	}
}

func TestTwoAtOnceKeepApart(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs file locks")
	}
	t.Setenv("SANDBOXSCAN_CACHE", t.TempDir())
	first := journal.Open[int]("job")
	first.Add("part", 1)
	second := journal.Open[int]("job")
	if _, found := second.Get("part"); found {
		t.Error("a part was taken from a job that is still going")
	}
	second.Close(true)
	first.Close(false)
	again := journal.Open[int]("job")
	defer again.Close(true)
	if part, _ := again.Get("part"); part != 1 {
		t.Error("the one that finished removed the other's journal")
	}
}

func TestWithoutACacheNothingIsKept(t *testing.T) {
	t.Setenv("SANDBOXSCAN_CACHE", os.DevNull)
	none := journal.Open[int]("job")
	none.Add("part", 1)
	if _, found := none.Get("part"); found {
		t.Error("a part was found")
	}
	none.Close(true)
}
