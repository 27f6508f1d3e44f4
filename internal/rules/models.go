package rules

import (
	"embed"
	"io/fs"
	"path"
	"strings"
	"sync"
)

//go:embed models/javascript models/python
var modelFiles embed.FS

// A SourceModel is a file that says what a library does, in the library's language.
type SourceModel struct{ Name, Code string }

// IsCore reports whether every program has it. Those come in the order of the numbers that their names start with.
func (m SourceModel) IsCore() bool { return m.Name[0] <= '9' }

// SourceModels returns the models of "javascript" or "python".
func SourceModels(language string) (all []SourceModel) {
	for _, file := range must(fs.Glob(modelFiles, path.Join("models", language, "*"))) {
		name := path.Base(file)
		all = append(all, SourceModel{strings.TrimSuffix(name, path.Ext(name)), string(must(modelFiles.ReadFile(file)))})
	}
	return all
}

// Computing is what models.txt has for a library whose results hold its arguments.
const Computing = "computing"

var modelsByModule = sync.OnceValue(func() map[[2]string]string {
	byModule := map[[2]string]string{}
	for _, row := range rows("models.txt") {
		for module := range strings.FieldsSeq(row[2]) {
			byModule[[2]string{row[0], module}] = row[1]
		}
	}
	return byModule
})

// SourceModelOf returns what models.txt has for a module, or else for the nearest one that it is a part of. Such a module is not read.
func SourceModelOf(language, module string) (model string, isKnown bool) {
	module, isBuiltIn := strings.CutPrefix(module, "node:")
	if strings.Contains(module, "..") { // it leads out of the package that it names
		return "", false
	}
	separator := map[string]string{"javascript": "/", "python": "."}[language]
	for {
		model, isKnown = modelsByModule()[[2]string{language, module}]
		if isKnown {
			return model, true
		}
		end := strings.LastIndex(module, separator)
		switch {
		case end < 0 && isBuiltIn:
			return Computing, true
		case end < 0:
			return "", false
		}
		module = module[:end]
	}
}
