package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/corpus"
	"github.com/sandboxscan/sandboxscan/internal/research/paper"
)

// released holds files that the release wrote. Its README says how.
const released = "testdata/released"

func TestReleasedCommandsAndFlagsStillExist(t *testing.T) {
	root := newRootCommand(paper.Published())
	root.InitDefaultHelpCmd()
	root.InitDefaultVersionFlag()
	for line := range strings.Lines(string(readFile(t, released+"/commands.txt"))) {
		path, flags, _ := strings.Cut(line, ":")
		cmd, unknown, err := root.Find(strings.Fields(path)[1:])
		if err != nil || len(unknown) > 0 {
			t.Errorf("%s is gone", path)
			continue
		}
		cmd.InitDefaultHelpFlag()
		for names := range strings.FieldsSeq(flags) {
			long, short, hasShort := strings.Cut(names, ",-")
			flag := cmd.Flag(strings.TrimPrefix(long, "--"))
			if flag == nil || hasShort && flag.Shorthand != short {
				t.Errorf("%s has lost %s", path, names)
			}
		}
	}
}

// The scripts see only verdicts, which most lines of a case do not change.
func TestAReleasedCaseStillGetsItsWorld(t *testing.T) {
	sources, err := corpus.Load(released + "/cases")
	if err != nil {
		t.Fatal(err)
	}
	sources = slices.DeleteFunc(sources, func(s corpus.Source) bool { return s.Name != "quiet" })
	cases, err := corpus.Build(t.Context(), sources, corpus.BuildOptions{})
	if err != nil || len(cases) != 1 {
		t.Fatalf("got %d cases, and error %v", len(cases), err)
	}
	world := cases[0].World
	if !slices.Contains(world.Args, "two words") || string(world.Script.Stdin) != "a line\n" {
		t.Errorf("the arguments are %q, and the input is %q", world.Args, world.Script.Stdin)
	}
	if slices.ContainsFunc(world.Env, func(v sandboxscan.Variable) bool { return v.Name == "DEMO_SECRET" }) {
		t.Error("DEMO_SECRET is still set")
	}
	isKey := func(f sandboxscan.File) bool {
		return f.Path == "/data/notes/key.txt" && string(f.Content) == "Fake7Fake8Fake9" && f.Secret
	}
	if !slices.ContainsFunc(world.Files, isKey) {
		t.Error("the secret file is not there")
	}
}

// releasedFiles returns the whole folder, for a script that says "# uses: released".
func releasedFiles(t *testing.T) fstest.MapFS {
	files := fstest.MapFS{}
	err := fs.WalkDir(os.DirFS(released), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = &fstest.MapFile{Data: readFile(t, released+"/"+name)}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// keepsValues checks that every value in a JSON file is at the same place in
// another, which may have more keys: keeps-values OLD NEW [IGNORED-PATH...]
func keepsValues(ts *testscript.TestScript, _ bool, args []string) {
	before, now := valuesByPath(ts, args[0], args[2:]), valuesByPath(ts, args[1], nil)
	for _, path := range slices.Sorted(maps.Keys(before)) {
		got, found := now[path]
		if !found {
			ts.Fatalf("%s is gone", path)
		}
		if got != before[path] {
			ts.Fatalf("%s was %v, and is %v", path, before[path], got)
		}
	}
}

// keepsKeys checks that every key in a file of JSON, or of JSON Lines, is in
// another, at any index of the same lists: keeps-keys OLD NEW [IGNORED-PATH...]
func keepsKeys(ts *testscript.TestScript, _ bool, args []string) {
	index := regexp.MustCompile(`\[\d+\]`)
	now := map[string]bool{}
	for path := range valuesByPath(ts, args[1], nil) {
		now[index.ReplaceAllString(path, "[]")] = true
	}
	for path := range valuesByPath(ts, args[0], args[2:]) {
		key := index.ReplaceAllString(path, "[]")
		if !now[key] {
			ts.Fatalf("%s is gone", key)
		}
	}
}

// valuesByPath flattens a file's JSON, under paths such as ".targets[0].name".
// A list's own value is its length. Of several documents, the last to have a path wins.
func valuesByPath(ts *testscript.TestScript, file string, ignored []string) map[string]any {
	values := map[string]any{}
	var add func(path string, value any)
	add = func(path string, value any) {
		if slices.Contains(ignored, path) {
			return
		}
		switch value := value.(type) {
		case map[string]any:
			values[path] = "an object"
			for key, member := range value {
				add(path+"."+key, member)
			}
		case []any:
			values[path] = fmt.Sprintf("a list of %d", len(value))
			for i, item := range value {
				add(fmt.Sprintf("%s[%d]", path, i), item)
			}
		default:
			values[path] = value
		}
	}
	for decoder := json.NewDecoder(strings.NewReader(ts.ReadFile(file))); decoder.More(); {
		var document any
		ts.Check(decoder.Decode(&document))
		add("", document)
	}
	if len(values) == 0 {
		ts.Fatalf("%s is empty", file)
	}
	return values
}

// inTurn runs a server, and hands it each request on stdin only once it has
// answered the one before, as routes and budgets depend on the order: in-turn COMMAND ARG...
func inTurn() {
	if err := askInTurn(exec.Command(os.Args[1], os.Args[2:]...)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func askInTurn(server *exec.Cmd) error {
	server.Stderr = os.Stderr
	input, err := server.StdinPipe()
	if err != nil {
		return err
	}
	output, err := server.StdoutPipe()
	if err != nil {
		return err
	}
	if err := server.Start(); err != nil {
		return err
	}
	requests, replies := bufio.NewScanner(os.Stdin), bufio.NewScanner(output)
	for requests.Scan() {
		fmt.Fprintln(input, requests.Text())
		for replies.Scan() {
			fmt.Println(replies.Text())
			if strings.Contains(replies.Text(), `"id":`) {
				break
			}
		}
	}
	input.Close()
	if _, err := io.Copy(os.Stdout, output); err != nil {
		return err
	}
	return server.Wait()
}
