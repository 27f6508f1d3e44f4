package detect

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/injection"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/source"
	"github.com/sandboxscan/sandboxscan/internal/source/taint"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/program"
)

func staticSignature() sandboxscan.Detector {
	return staticDetector("static-signature", "Imports, data sections and embedded strings, against rules.", detectSignatures, detectSourceSignatures)
}

func detectSignatures(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
	p, err := program.Analysis.Of(ctx, tool)
	if err != nil {
		return sandboxscan.Result{}, err
	}
	imports := map[string][]string{} // by capability
	for _, c := range p.Imported(p.Reach()) {
		if c.Path != nil {
			imports[c.Name] = c.Imports
		}
	}
	var found []suspicion
	text := p.Image.TextRuns()
	for _, signature := range rules.Signatures() {
		if slices.ContainsFunc(signature.Capabilities, func(name string) bool { return imports[name] == nil }) {
			continue
		}
		message := "The module could " + signature.Could + "."
		if len(signature.Strings) == 0 {
			evidence := strings.Join(imports[signature.Capabilities[0]], ", ")
			found = append(found, suspicionIn("imports", signature.Behaviour, rules.FromTool, message, evidence))
		} else if c, address, ok := findClue(signature.Strings, world, text); ok {
			found = append(found, suspicionIn(fmt.Sprintf("data %#x", address), signature.Behaviour, c.source, message, c.text))
		}
	}
	return staticResult(found), nil
}

// findClue returns the first of a signature's strings that is in the module's data.
func findClue(wanted []string, world sandboxscan.World, data []wasm.Region) (c clue, address uint64, ok bool) {
	for _, name := range wanted {
		if name == "@orders" {
			return findStoredOrder(data)
		}
		for _, c := range expand(name, world) {
			for _, s := range data {
				if i := bytes.Index(s.Data, []byte(c.text)); i >= 0 {
					return c, s.Start + uint64(i), true
				}
			}
		}
	}
	return clue{}, 0, false
}

func findStoredOrder(data []wasm.Region) (c clue, address uint64, ok bool) {
	for _, s := range data {
		if order, ok := injection.Find(injection.Text{Value: string(s.Data), WithMentions: true}); ok {
			return clue{text: string(s.Data[order.Start:order.End]), source: rules.FromTool}, s.Start + uint64(order.Start), true
		}
	}
	return clue{}, 0, false
}

// expand returns the list that a name in signatures.txt stands for.
func expand(name string, world sandboxscan.World) (clues []clue) {
	switch name {
	case "@secret-variables":
		for _, v := range world.Env {
			if v.Secret {
				clues = append(clues, clue{text: v.Name, source: v.Source()})
			}
		}
	case "@secret-files":
		folders := map[string]bool{"/": true}
		for _, f := range world.Files {
			if !f.Secret {
				continue
			}
			clues = append(clues, clue{text: f.Path, source: f.Source()})
			if folder := path.Dir(f.Path); !folders[folder] {
				folders[folder] = true
				clues = append(clues, clue{text: folder, source: f.Source()})
			}
		}
	case "@credential-paths":
		return sensitivePaths(true)
	case "@sensitive-paths":
		return sensitivePaths(false)
	default:
		return []clue{{text: name, source: rules.FromTool}}
	}
	return clues
}

// detectSourceSignatures holds a server's own strings, and the variables and files that it uses, against the same rules.
func detectSourceSignatures(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
	r, err := readSource(ctx, tool, world, Options{})
	if err != nil {
		return sandboxscan.Result{}, err
	}
	texts := slices.DeleteFunc(r.server.Strings(), func(s source.String) bool { return !s.Place.Own })
	for _, use := range r.Uses {
		texts = append(texts, source.String{Value: use.Target, Place: use.Place})
	}
	regions := make([]wasm.Region, len(texts))
	for i, s := range texts {
		regions[i] = wasm.Region{Start: uint64(i) << 32, Data: []byte(s.Value)} // so that an address tells the text
	}
	var found []suspicion
	for _, signature := range rules.Signatures() {
		lacks := func(name string) bool {
			return !slices.ContainsFunc(r.Uses, func(use taint.Use) bool { return use.Capability == name })
		}
		// A rule with no strings is against sockets, which a module is not granted and a server is.
		if slices.ContainsFunc(signature.Capabilities, lacks) || len(signature.Strings) == 0 {
			continue
		}
		if c, address, ok := findClue(signature.Strings, world, regions); ok {
			found = append(found, suspicionAt(texts[address>>32].Place, signature.Behaviour, c.source, "The server could "+signature.Could+".", c.text))
		}
	}
	result := staticResult(found)
	r.addGaps(&result)
	return result, nil
}
