package files_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func inUTF16(text string, order unicode.Endianness, mark unicode.BOMPolicy) string {
	encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(text)
	return encoded
}

func TestTextReadsWhatEditorsSave(t *testing.T) {
	const want, windows = "a = é\n🔑\n", "a = é\r\n🔑\r\n"
	for name, saved := range map[string]string{
		"UTF-8": want, "CRLF": windows, "CR": "a = é\r🔑\r", "UTF-8 with a mark": "\ufeff" + windows,
		"UTF-16 LE": inUTF16(windows, unicode.LittleEndian, unicode.UseBOM),
		"UTF-16 BE": inUTF16(want, unicode.BigEndian, unicode.UseBOM),
	} {
		got, err := files.Text([]byte(saved))
		if got != want || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	for _, short := range []string{"", "a"} {
		got, err := files.Text([]byte(short))
		if got != short || err != nil {
			t.Errorf("%q: got %q, %v", short, got, err)
		}
	}
}

func TestTextRefusesOtherEncodings(t *testing.T) {
	for saved, line := range map[string]string{
		inUTF16("a=1\n", unicode.LittleEndian, unicode.IgnoreBOM): "line 1",
		inUTF16("a=1\n", unicode.BigEndian, unicode.IgnoreBOM):    "line 1",
		"\xff\xfe\x00\x00a\x00\x00\x00":                           "line 1", // UTF-32
		"a=1\r\nb=caf\xe9":                                        "line 2", // Latin-1
		"\ufeffa=1\nb=caf\xe9":                                    "line 2",
	} {
		_, err := files.Text([]byte(saved))
		if err == nil || err.Error() != line+" is not UTF-8 text; save the file as UTF-8" {
			t.Errorf("%q: got %v", saved, err)
		}
	}
}

func TestReadsAreBounded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "five")
	must(t, os.WriteFile(path, []byte("12345"), 0o600))
	content, err := files.Read(path, 5)
	if string(content) != "12345" || err != nil {
		t.Errorf("at the limit: got %q, %v", content, err)
	}
	if _, err := files.Read(path, 4); !errors.Is(err, files.ErrTooLarge) {
		t.Errorf("over the limit: got %v", err)
	}
	if _, err := files.ReadText(path, 4); err == nil || !strings.Contains(err.Error(), "larger than 4 B") {
		t.Errorf("as text: got %v", err)
	}
	if _, err := files.Read(path+"-absent", 5); !errors.Is(err, os.ErrNotExist) || strings.Contains(err.Error(), path) {
		t.Errorf("absent: got %v", err)
	}
}

func TestWriteKeepsALinkAndAMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs Unix links and modes")
	}
	folder := t.TempDir()
	target, link := filepath.Join(folder, "target"), filepath.Join(folder, "link")
	must(t, os.WriteFile(target, []byte("old"), 0o600))
	must(t, os.Symlink(target, link))
	must(t, files.Write(link, []byte("new")))

	content, _ := os.ReadFile(target)
	info, _ := os.Stat(target)
	entries, _ := os.ReadDir(folder)
	if string(content) != "new" || info.Mode().Perm() != 0o600 || len(entries) != 2 {
		t.Errorf("got %q with mode %v, among %v", content, info.Mode(), entries)
	}
	if got, want := files.Real(link+"/not/yet"), files.Real(target)+"/not/yet"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAFolderHoldsOnlyWhatIsBelowIt(t *testing.T) {
	for path, want := range map[string]bool{"/srv/a": true, "/srv/a/b": true, "/srv/ab": false, "/srv": false} {
		_, below := files.Below("/srv/a", path)
		if within := files.Within(path, "/srv/a"); within != want || below != want {
			t.Errorf("%s: Within says %v, and Below %v", path, within, below)
		}
	}
}

func TestAJSONErrorGivesTheLine(t *testing.T) {
	for text, want := range map[string]files.BrokenJSON{
		"{\n\"N\": x,\n\"M\": 1}": {Line: 2},
		"{\n\n\"N\": 1":           {Line: 3, CutOff: true},
	} {
		if err := files.DecodeJSON(text, new(struct{ N int })); err != want {
			t.Errorf("%q: got %#v", text, err)
		}
	}
	err := files.DecodeJSON("{\n\"N\": \"x\"}", new(struct{ N int }))
	if err == nil || err.Error() != "line 2 has a value of the wrong type" {
		t.Errorf("got %v", err)
	}
}
