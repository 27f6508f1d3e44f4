package tree

import (
	"fmt"

	"github.com/sandboxscan/sandboxscan/internal/rules"
)

// Models are the files of rules/models for one language, translated.
type Models struct {
	Language Language
	// Core are those that every program has, in order.
	Core []*Node
	// ByFile has the libraries.
	ByFile map[string]*Node
}

// TranslateModels returns the models of a language.
func TranslateModels(language Language, translate func(code string) (*Node, error)) (*Models, error) {
	models := &Models{Language: language, ByFile: map[string]*Node{}}
	for _, file := range rules.SourceModels(string(language)) {
		node, err := translate(file.Code)
		if err != nil {
			return nil, fmt.Errorf("the model %s: %w", file.Name, err)
		}
		node.Walk(func(n *Node) { n.At = 0 })
		if file.IsCore() {
			models.Core = append(models.Core, node)
		} else {
			models.ByFile[file.Name] = node
		}
	}
	return models, nil
}
