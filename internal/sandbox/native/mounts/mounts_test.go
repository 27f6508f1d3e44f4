//go:build unix

package mounts_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/mounts"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, path, content string) {
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o755))
}

// newHome makes a home folder with empty files, and a link for each "name -> target".
// Its file "node" serves as an interpreter, since nothing is run.
func newHome(t *testing.T, entries ...string) string {
	home := files.Real(t.TempDir())
	t.Setenv("HOME", home)
	for _, entry := range append(entries, "node") {
		name, target, isLink := strings.Cut(entry, " -> ")
		if isLink {
			must(t, os.Symlink(target, filepath.Join(home, name)))
		} else {
			put(t, filepath.Join(home, name), "")
		}
	}
	return home
}

func node(home string, args ...string) mounts.Command {
	return mounts.Command{Program: "./node", Args: args, Dir: home}
}

// expect checks which of the regular files in the home folder a command is shown.
func expect(t *testing.T, command mounts.Command, want string) mounts.Needs {
	t.Helper()
	needs, err := mounts.Of(command)
	must(t, err)
	var shown []string
	must(t, filepath.WalkDir(command.Dir, func(path string, entry os.DirEntry, err error) error {
		isMounted := slices.ContainsFunc(slices.Concat(needs.Binds, needs.Copies), func(mount string) bool { return files.Within(path, mount) })
		if err == nil && entry.Type().IsRegular() && isMounted {
			shown = append(shown, strings.TrimPrefix(path, command.Dir+"/"))
		}
		return err
	}))
	if got := strings.Join(shown, " "); got != want {
		t.Errorf("%s %q is shown %q, want %q", command.Program, command.Args, got, want)
	}
	return needs
}

func TestAProjectIsShownWithoutItsPrivateFiles(t *testing.T) {
	home := newHome(t, "app/package.json", "app/src/main.js", "app/src/.env", "app/site.pem", "app/settings.txt", "app/node_modules/a/.keep", "diary.txt")
	command := node(home, "app/src/main", "diary.txt")
	command.Hide = []string{home + "/app/settings.txt"}
	expect(t, command, "app/node_modules/a/.keep app/package.json app/src/main.js node")

	command.Mounts = []string{home + "/app"}
	expect(t, command, "app/node_modules/a/.keep app/package.json app/site.pem app/src/.env app/src/main.js node")
}

func TestOutsideAProjectOnlyCodeIsShown(t *testing.T) {
	home := newHome(t, "top.js", "top.txt", "tool/main.js", "tool/data.txt", "tool/lib/part.js", "tool/lib/data.txt", "tool/other/package.json", "tool/other/main.js")
	expect(t, node(home, "tool/main.js"), "node tool/lib/part.js tool/main.js")
	expect(t, node(home, "top.js"), "node top.js")
}

func TestALinkIsJudgedByWhatItLeadsTo(t *testing.T) {
	home := newHome(t, "notes/diary.txt", "tool/main.js", "start.js -> tool/main.js", "diary.js -> notes/diary.txt", "tool/node_modules -> ../notes", "loop -> loop")
	needs := expect(t, node(home, "start.js", "diary.js", "loop"), "node tool/main.js")
	if got := needs.Links[home+"/start.js"]; got != "tool/main.js" {
		t.Errorf("the script's link leads to %q", got)
	}
}

func TestKeysAndPoliciesAreHiddenHoweverTheyAreSaved(t *testing.T) {
	home := newHome(t, "app/package.json", "app/main.js")
	// In one or the other, the part that is read ends inside a character.
	long := strings.Repeat("\U0001F511", 2000)
	for name, text := range map[string]string{
		"key.txt":     "-----BEGIN PRIVATE KEY-----\n",
		"policy.toml": "[servers.a]\r\ncommand = ['a']\r\n#",
		"plain.toml":  "[tool]\ncommand = ['a']\n#",
	} {
		little, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text + long)
		must(t, err)
		big, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text + " " + long)
		must(t, err)
		for form, content := range map[string]string{"be": big, "le": little, "latin": text + "\xe9", "long": text + long, "marked": "\ufeff" + text + long} {
			put(t, home+"/app/"+form+"-"+name, content)
		}
	}
	expect(t, node(home, "app/main.js"),
		"app/be-plain.toml app/latin-plain.toml app/le-plain.toml app/long-plain.toml app/main.js app/marked-plain.toml app/package.json node")
}

func TestAScriptBringsItsInterpreterAndItsEnvironment(t *testing.T) {
	home := newHome(t, "env/pyvenv.cfg", "env/bin/python3", "env/lib/python3/site-packages/a.py", "env/notes.txt")
	put(t, home+"/start", "#!"+home+"/env/bin/python3 -u\r\n")
	expect(t, mounts.Command{Program: "./start", Dir: home}, "env/bin/python3 env/lib/python3/site-packages/a.py env/pyvenv.cfg start")
}

func TestPinnedCodeIsListedAndNotShown(t *testing.T) {
	home := newHome(t, "app/package.json", "app/first.js", "app/main.js", "data/notes.txt")
	command := node(home, "-r", "app/first.js", "app/main.js", "--root=data")
	command.Pinned = true
	needs := expect(t, command, "node")
	if needs.Starters != 3 || !slices.Equal(needs.Folders, []string{home + "/data"}) {
		t.Errorf("%d arguments start it, and they name the folders %q", needs.Starters, needs.Folders)
	}
	if project := needs.Code[0]; project.Path != home+"/app" || !project.LeavesOut(home+"/app/.env") || project.LeavesOut(home+"/app/node_modules/.bin") {
		t.Errorf("its code is %+v", needs.Code)
	}
	if got := needs.InsideCode([]string{home, home + "/app", home + "/app/cache", home + "/data"}); !slices.Equal(got, []string{home + "/app/cache"}) {
		t.Errorf("inside its code are %q", got)
	}
}

func TestACommandThatCannotStartIsAnError(t *testing.T) {
	home := newHome(t)
	for want, command := range map[string]mounts.Command{
		"./absent is not installed":      {Program: "./absent", Dir: home},
		"there is no folder":             {Program: "./node", Dir: home + "/absent"},
		"there is no file absent.js":     node(home, "absent.js"),
		"no such file or folder":         {Program: "./node", Dir: home, Mounts: []string{home + "/absent"}},
		"--mount /: the sandbox has":     {Program: "./node", Dir: home, Mounts: []string{"/"}},
		"cannot grant /dev: the sandbox": {Program: "./node", Dir: home, Granted: []string{"/dev"}},
	} {
		if _, err := mounts.Of(command); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
