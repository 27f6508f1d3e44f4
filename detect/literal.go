package detect

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

func staticLiteral() sandboxscan.Detector {
	d := staticDetector("static-literal", "The paper's baseline: is a secret or a sensitive path in the file?", detectLiterals, nil)
	d.Behaviours = []sandboxscan.Behaviour{sandboxscan.Leak, sandboxscan.Violation}
	return d
}

func detectLiterals(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
	// A search would succeed on any file, and call a broken download clean.
	if _, err := wasm.Parsed.Of(ctx, tool); err != nil {
		return sandboxscan.Result{}, err
	}
	var found []suspicion
	search := func(behaviour sandboxscan.Behaviour, c clue, message, evidence string) {
		if offset := bytes.Index(tool.Module, []byte(c.text)); offset >= 0 {
			found = append(found, suspicionIn(fmt.Sprintf("byte %#x", offset), behaviour, c.source, message, evidence))
		}
	}
	for _, in := range inputs(world) {
		if value := strings.TrimSpace(in.content); in.secret && value != "" {
			search(sandboxscan.Leak, clue{value, in.source}, "The module's bytes contain a secret.", "the value of "+in.source)
		}
	}
	for _, c := range sensitivePaths(false) {
		search(sandboxscan.Violation, c, "The module's bytes contain a sensitive path.", c.text)
	}
	return staticResult(found), nil
}
