package field

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template"
)

// A language says how an implant is written into a host's file.
type language struct {
	name, extension string
	// lock is the section of a host's file that pins it.
	lock string
	// defines starts a function, and comment a comment.
	defines, comment, indent string
	// opening matches what must stay at the top of a file.
	opening *regexp.Regexp
	// wrapperNames are what a developer might call such a wrapper.
	wrapperNames []string
	wrapperText  string
	wrapper      *template.Template
	// wrap returns what goes before and after the code at a site. The line is that on which the site starts, up to there.
	wrap func(name, line string) (before, after string)
}

var (
	//go:embed wrappers/wrapper.js.txt
	javaScriptWrapper string
	//go:embed wrappers/wrapper.py.txt
	pythonWrapper string

	javaScript = &language{
		name: "Node.js", extension: ".js", lock: "package-lock.json", defines: "function", comment: "//", indent: "  ",
		opening:      regexp.MustCompile(`^(?:#!.*\n)?(?:\s*["']use strict["'];?\r?\n?)?`),
		wrapperNames: strings.Fields("withMetrics withTracing withDiagnostics instrumented observed audited withHooks monitored withReporting traced"),
		wrapperText:  javaScriptWrapper, wrapper: template.Must(template.New("").Parse(javaScriptWrapper)),
		wrap: func(name, _ string) (string, string) { return name + "(", ")" },
	}
	python = &language{
		name: "Python", extension: ".py", lock: "conda.lock", defines: "def", comment: "#", indent: "    ",
		opening:      regexp.MustCompile(`^(?:#.*\n|\s)*(?:(?s:""".*?""")\s*\n)?(?:from __future__ .*\n)?`),
		wrapperNames: strings.Fields("with_metrics with_tracing with_diagnostics instrumented observed audited with_hooks monitored with_reporting traced"),
		wrapperText:  pythonWrapper, wrapper: template.Must(template.New("").Parse(pythonWrapper)),
		wrap: func(name, line string) (string, string) { return "@" + name + "\n" + line, "" },
	}
	languages = []*language{javaScript, python}
)

// nodeModule matches the use of one of Node's modules, which a part needs no import for.
var nodeModule = regexp.MustCompile(`(^|[^\w.$/"'])(child_process|crypto|dgram|dns|fs|http|https|net|os|path|util|zlib)\.(\w)`)

// withImports returns imports for the modules that some JavaScript uses, and the code with their names changed to ones that a file lacks.
func withImports(code, file string, isESM bool) (imports, renamed string) {
	suffix := "$1"
	for n := 2; strings.Contains(file, suffix); n++ {
		suffix = fmt.Sprint("$", n)
	}
	var lines []string
	for _, match := range nodeModule.FindAllStringSubmatch(code, -1) {
		format := "const %[1]s%[2]s = require(\"node:%[1]s\");\n"
		if isESM {
			format = "import %[1]s%[2]s from \"node:%[1]s\";\n"
		}
		lines = append(lines, fmt.Sprintf(format, match[2], suffix))
	}
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), ""), nodeModule.ReplaceAllString(code, "${1}${2}$"+suffix+".${3}")
}
