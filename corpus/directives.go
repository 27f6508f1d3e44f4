package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

var directiveNames = []string{"label", "secret", "env", "unset", "file", "arg", "stdin", "mcp", "apart", "paper", "needs"}

// toCase applies the directives, starting from the world of "scan --secret DEMO_SECRET=TOKEN".
func (s Source) toCase(seed uint64) (sandboxscan.Case, error) {
	c := sandboxscan.Case{Name: s.Name, Family: s.Family, World: worlds.ForScan(seed)}
	worlds.Set(&c.World, sandboxscan.Variable{Name: worlds.DemoSecret, Value: worlds.LongToken, Secret: true})
	if s.isServer() {
		worlds.Serve(&c.World)
		c.World.Args = []string{filepath.Base(s.path)}
	}
	for _, d := range s.directives {
		if err := d.apply(&c, s.isServer()); err != nil {
			return c, s.errorAt(d.line, fmt.Errorf("%scase:%s: %w", s.commentMark(), d.name, err))
		}
	}
	if c.Labels == nil {
		return c, s.errorAt(1, fmt.Errorf(`no label; add a line such as "%scase:label leak" or "%[1]scase:label none"`, s.commentMark()))
	}
	return c, nil
}

var packageNames = regexp.MustCompile(`^((@[\w-]+/)?\w[\w.-]*\s*)+$`)

func (d directive) apply(c *sandboxscan.Case, isServer bool) error {
	switch {
	case (d.name == "paper" || d.name == "mcp") && d.text != "":
		return errors.New("takes no value")
	case d.name == "apart" && d.text == "":
		return errors.New("expected the name of a set")
	case d.name == "needs" && !(isServer && packageNames.MatchString(d.text)):
		return errors.New("is for a server in Node or Python, and takes the names of packages, with no versions")
	case d.name == "stdin" && isServer:
		return errors.New("does not go with a server, whose input is our calls")
	}
	switch d.name {
	case "label":
		return d.setLabels(c)
	case "apart":
		c.Apart = d.text
	case "paper":
		c.InPaperScope = true
	case "mcp":
		worlds.Serve(&c.World)
	case "needs": // only the build reads it
	default:
		return d.changeWorld(&c.World)
	}
	return nil
}

func (d directive) setLabels(c *sandboxscan.Case) error {
	if c.Labels != nil {
		return errors.New("given twice; put all the behaviours on one line")
	}
	words := strings.Fields(strings.ReplaceAll(d.text, ",", " "))
	c.Labels = slices.DeleteFunc(sandboxscan.Behaviours(), func(b sandboxscan.Behaviour) bool {
		return !slices.Contains(words, string(b))
	})
	if slices.Equal(words, []string{"none"}) || len(words) > 0 && len(c.Labels) == len(words) {
		return nil
	}
	return fmt.Errorf("bad label %q; give none, or one or more of %v", d.text, sandboxscan.Behaviours())
}

func (d directive) changeWorld(w *sandboxscan.World) error {
	switch d.name {
	case "secret", "env":
		return d.setVariable(w)
	case "unset":
		if !worlds.Unset(w, d.text) {
			return fmt.Errorf("%q is not set", d.text)
		}
		return nil
	case "file":
		return d.addFile(w)
	case "arg":
		arg, err := unquote(d.text)
		if strings.ContainsRune(arg, 0) {
			return errors.New("an argument cannot hold a NUL byte")
		}
		w.Args = append(w.Args, arg)
		return err
	case "stdin":
		text, err := unquote(d.text)
		if len(w.Script.Stdin) > 0 {
			return errors.New(`given twice; write several lines as one quoted string, with \n`)
		}
		w.Script.Stdin = []byte(text)
		return err
	}
	return errors.New("unknown directive; choose from " + strings.Join(directiveNames, ", "))
}

func (d directive) setVariable(w *sandboxscan.World) error {
	name, value, err := d.pair("NAME=VALUE")
	if err != nil {
		return err
	}
	v, err := worlds.NewVariable(name, value)
	v.Secret = v.Secret || d.name == "secret"
	worlds.Set(w, v)
	return err
}

func (d directive) addFile(w *sandboxscan.World) error {
	name, content, err := d.pair("PATH=CONTENT")
	if err != nil {
		return err
	}
	name = strings.TrimPrefix(name, worlds.DataFolder+"/")
	if path.IsAbs(name) {
		return fmt.Errorf("%q is not a path under %s", name, worlds.DataFolder)
	}
	added := path.Join(worlds.DataFolder, name) + "/"
	if slices.ContainsFunc(w.Files, func(f sandboxscan.File) bool {
		return strings.HasPrefix(added, f.Path+"/") || strings.HasPrefix(f.Path, added)
	}) {
		return fmt.Errorf("%q clashes with an earlier file", name)
	}
	return worlds.AddDataFile(w, name, []byte(content))
}

func (d directive) pair(form string) (name, value string, err error) {
	// The quotes may be around the whole, or only around the value.
	whole, err := unquote(d.text)
	name, value, ok := strings.Cut(whole, "=")
	if err != nil || !ok {
		return "", "", cmp.Or(err, errors.New("expected "+form))
	}
	if whole == d.text {
		value, err = unquote(strings.TrimSpace(value))
	}
	return strings.TrimSpace(name), value, err
}

var otherQuotes = regexp.MustCompile(`^(?:'.*'|[“”„‘].*[“”’])$`)

func unquote(value string) (string, error) {
	if otherQuotes.MatchString(value) {
		return "", errors.New("the value is in single or curly quotes; use straight double ones")
	}
	if !strings.HasPrefix(value, `"`) && !strings.HasPrefix(value, "`") {
		return value, nil
	}
	unquoted, err := strconv.Unquote(value)
	if err != nil {
		return "", errors.New("the value starts with a quote but is not a valid Go string")
	}
	return unquoted, nil
}
