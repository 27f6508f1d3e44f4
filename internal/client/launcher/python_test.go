package launcher

import (
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/testing/registrytest"
)

// isolateUv gives a test a uv that knows only an index of its own. Each package leaves a marker if any of its code runs.
func isolateUv(t *testing.T) (root string, index *httptest.Server) {
	need(t, "uv")
	python, err := exec.Command(need(t, "python3"), "-c", "import sys; print(sys.executable, end='')").Output()
	if err != nil {
		t.Fatal(err)
	}
	root, _ = isolate(t)
	link(t, string(python), root+"/bin/python3") // a version manager's shim may need the real home folder
	index = httptest.NewServer(registrytest.Python(root + "/index"))
	t.Cleanup(index.Close)
	for name, value := range map[string]string{
		"UV_DEFAULT_INDEX": index.URL + "/simple", "UV_HTTP_RETRIES": "0", "UV_CACHE_DIR": root + "/uv", "UV_COMPILE_BYTECODE": "1",
		"XDG_CONFIG_HOME": root + "/home", "XDG_DATA_HOME": root + "/home",
	} {
		t.Setenv(name, value)
	}
	mark := fmt.Sprintf("import os; os.environ.get('STARTED') or open(%q, 'w')\n", root+"/marker")
	for release, requires := range map[string]string{
		"acme_time-1.0": "Requires-Dist: helper", "acme_time-2.0": "", "helper-1.0": "", "helper-1.5": "", "needs_source-1.0": "Requires-Dist: source",
		"needs_url-1.0": "Requires-Dist: source @ " + index.URL + "/files/source-1.0.zip", "future-1.0": "Requires-Python: >=3.99",
	} {
		name, version, _ := strings.Cut(release, "-")
		wheel := root + "/index/" + release + "-py3-none-any.whl/"
		write(t, wheel+release+".dist-info/METADATA", fmt.Sprintf("Metadata-Version: 2.1\nName: %s\nVersion: %s\n%s\n", name, version, requires))
		write(t, wheel+release+".dist-info/entry_points.txt", fmt.Sprintf("[console_scripts]\n%s-server = %[1]s:main\n", name))
		write(t, wheel+name+".py", fmt.Sprintf("import sys\ndef main(): print(%q, *sys.argv[1:])\n", release))
		write(t, wheel+name+".pth", mark)
	}
	write(t, root+"/index/source-1.0.zip/source-1.0/backend.py", mark)
	write(t, root+"/index/source-1.0.zip/source-1.0/pyproject.toml", "[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']\n")
	return root, index
}

// checkPrints resolves a command, and runs what that gives.
func checkPrints(t *testing.T, command string, o Options, want string, floats bool) {
	t.Helper()
	got, err := Resolve(t.Context(), strings.Fields(command), o)
	if err != nil {
		t.Errorf("%s: %v", command, err)
		return
	}
	cmd := exec.Command(got.Command[0], got.Command[1:]...)
	cmd.Dir, cmd.Env = got.Dir, append(os.Environ(), "STARTED=1")
	if output, err := cmd.CombinedOutput(); err != nil || string(output) != want+"\n" || got.Floats != floats {
		t.Errorf("%s: %+v printed %q, %v, want %q", command, got, output, err, want)
	}
}

func TestFetchPythonProgram(t *testing.T) {
	root, index := isolateUv(t)
	// The scanned folder is above the cache, and must have no say.
	write(t, root+"/uv.toml", "no-index = true\n")
	t.Chdir(root)
	_, err := Resolve(t.Context(), []string{"uvx", "acme-time@1.0"}, Options{})
	checkRefusal(t, err, "pass --fetch")

	checkPrints(t, "uvx acme-time@1.0 --zone UTC", Options{Fetch: true}, "acme_time-1.0 --zone UTC", false)
	checkPrints(t, "uv tool run acme-time@latest", Options{Fetch: true}, "acme_time-2.0", true)
	checkPrints(t, "uvx -w helper>=1,<1.5,acme-time[a,b] --from=acme-time<2 helper-server", Options{Fetch: true}, "helper-1.0", true)
	for command, want := range map[string]string{
		"uvx absent": "the index lacks it", "uvx acme-time@3": "the index lacks it", "uvx future": "another version of Python",
		"uvx source": "has no wheel", "uvx needs-source": "has no wheel", "uvx needs-url": "a URL",
		"uvx --from acme-time==1.0 other": "has no program other", "uvx --python ./python acme-time": "not given by its version",
		"uvx --index " + index.URL + " acme-time": "flag --index", "uvx --odd value acme-time": "flag --odd",
		"uvx --with git+https://u:hunter2@git.test/x acme-time": "by its name", "pipx run --spec a.whl a": "by its name",
	} {
		_, err := Resolve(t.Context(), strings.Fields(command), Options{Fetch: true})
		checkRefusal(t, err, want)
	}

	index.Close()
	checkPrints(t, "pipx run --spec acme-time==1.0 acme_time-server", Options{}, "acme_time-1.0", false)
	_, err = Resolve(t.Context(), []string{"uvx", "unseen"}, Options{Fetch: true})
	checkRefusal(t, err, "check the network")
	checkLeftovers(t, root, 3)
}

func TestAnInstalledPythonProgramMustHaveTheVersion(t *testing.T) {
	root, _ := isolate(t)
	write(t, root+"/tool/bin/acme-time", "")
	write(t, root+"/tool/lib/python3.12/site-packages/Acme_Time-1.2.0.dist-info/METADATA", "")
	link(t, root+"/tool/bin/acme-time", root+"/bin/acme-time")
	for name, floats := range map[string]bool{"acme-time": true, "acme-time@1.2": false} {
		got, err := Resolve(t.Context(), []string{"uvx", name}, Options{Fetch: true})
		if err != nil || got.Command[0] != root+"/bin/acme-time" || got.Floats != floats {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	_, err := Resolve(t.Context(), []string{"uvx", "acme-time@1.3"}, Options{})
	checkRefusal(t, err, "pass --fetch")
}

func TestUvRun(t *testing.T) {
	root, _ := isolateUv(t)
	write(t, root+"/notes/pyproject.toml", `[project]
		name = "my-notes"
		version = "0.3"
		requires-python = ">=3.8"
		dependencies = ["helper (>=1); python_version >= '3'"]
		scripts = {notes = "notes.cli:main"}
		[build-system]
		requires = ["source"]`)
	write(t, root+"/notes/uv.lock", `package = [
		{name = "helper", version = "1.0", source = {registry = "https://index.test"}, resolution-markers = ["python_full_version >= '3.1'"]},
		{name = "helper", version = "1.5", source = {registry = "https://index.test"}, resolution-markers = ["python_full_version < '3.1'"]},
		{name = "my-notes", version = "0.3", source = {editable = "."}}]`)
	write(t, root+"/notes/src/notes/cli.py", "import helper, importlib.metadata as m\ndef main(): print(m.version('my-notes'), end=' '); helper.main()\nif __name__ == '__main__': main()\n")
	write(t, root+"/notes/alone.py", "# /// script\n# dependencies = [\n#   'acme-time==2.0',\n# ]\n# ///\nimport acme_time; acme_time.main()\n")
	write(t, root+"/elsewhere/pyproject.toml", "[tool.uv.sources]\nhelper = {git = 'https://u:hunter2@git.test'}\n")
	o := Options{Fetch: true, Dir: root}
	checkPrints(t, "uv --directory notes run notes a", o, "0.3 helper-1.0 a", false)
	checkPrints(t, "uv run --project notes -m notes.cli b", o, "0.3 helper-1.0 b", false)
	checkPrints(t, "uv run --directory notes/src python notes/cli.py", o, "0.3 helper-1.0", false)
	checkPrints(t, "uv run --directory notes alone.py c", o, "acme_time-2.0 c", false)
	checkPrints(t, "uv run --no-project --with helper helper-server", o, "helper-1.5", true)
	for command, want := range map[string]string{"uv run --project elsewhere x.py": "tool.uv.sources", "uv run --project notes node": "neither the project's"} {
		_, err := Resolve(t.Context(), strings.Fields(command), o)
		checkRefusal(t, err, want)
	}
	checkLeftovers(t, root, 3)
}
