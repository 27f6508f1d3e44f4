// Package external makes a detector of a program in any language.
// docs/reference/extending.md describes what the program is given and must answer.
package external

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/child"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/detection/examine"
)

const (
	timeout   = time.Minute
	maxAnswer = 1 << 20
)

type question struct {
	SchemaVersion int               `json:"schema_version"`
	Module        []byte            `json:"module"`
	World         sandboxscan.World `json:"world"`
	Trace         sandboxscan.Trace `json:"trace"`
}

type answer struct {
	Behaviours   []sandboxscan.Behaviour `json:"behaviours"`
	Inconclusive string                  `json:"inconclusive"`
}

// Parse reads NAME=COMMAND, or NAME:BEHAVIOUR,...=COMMAND.
func Parse(spec string) (sandboxscan.Detector, error) {
	head, command, _ := strings.Cut(spec, "=")
	name, list, narrowed := strings.Cut(head, ":")
	if name == "" || strings.ContainsAny(name, " \t") || strings.TrimSpace(command) == "" {
		return sandboxscan.Detector{}, errors.New("expected NAME=COMMAND")
	}
	behaviours := []sandboxscan.Behaviour{sandboxscan.Leak, sandboxscan.Injection, sandboxscan.Violation}
	if narrowed {
		behaviours = nil
		for word := range strings.SplitSeq(list, ",") {
			behaviours = append(behaviours, sandboxscan.Behaviour(word))
		}
	}
	return sandboxscan.Detector{
		Name: name, Doc: "An external command.", Approach: sandboxscan.Dynamic, Behaviours: behaviours,
		Detect: func(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
			given, err := examine.RunGiven(ctx, tool, world)
			if err != nil {
				return sandboxscan.Result{}, err
			}
			return ask(ctx, command, question{1, tool.Module, withoutNulls(world), given.Trace})
		},
	}, checkBehaviours(behaviours)
}

func checkBehaviours(behaviours []sandboxscan.Behaviour) error {
	for _, b := range behaviours {
		if !slices.Contains(sandboxscan.Behaviours(), b) {
			return fmt.Errorf("%.40q is not one of the behaviours %v", b, sandboxscan.Behaviours())
		}
	}
	return nil
}

// withoutNulls makes each list empty rather than nil, so that the command need not test for null.
func withoutNulls(w sandboxscan.World) sandboxscan.World {
	w.Args = append([]string{}, w.Args...)
	w.Env = append([]sandboxscan.Variable{}, w.Env...)
	w.Folders = append([]sandboxscan.Folder{}, w.Folders...)
	w.Files = append([]sandboxscan.File{}, w.Files...)
	w.Script.Stdin = append([]byte{}, w.Script.Stdin...)
	return w
}

func ask(ctx context.Context, command string, q question) (sandboxscan.Result, error) {
	input, err := json.Marshal(q)
	if err != nil {
		return sandboxscan.Result{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	cmd := child.Command(ctx, "sh", "-c", command)
	if runtime.GOOS == "windows" {
		cmd = child.Command(ctx, "cmd", "/C", command)
	}
	var stdout, stderr boundedBuffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), &stdout, &stderr
	err = cmd.Run()
	if ctx.Err() != nil {
		return sandboxscan.Result{}, fmt.Errorf("the command did not answer within %s", timeout)
	}
	if err != nil {
		complaint := strings.TrimSpace(string(stderr))
		return sandboxscan.Result{}, fmt.Errorf("the command failed (%w): %s", err, quote.Shorten(complaint[strings.LastIndexByte(complaint, '\n')+1:], 200))
	}
	return parseAnswer(bytes.TrimSpace(stdout))
}

func parseAnswer(text []byte) (sandboxscan.Result, error) {
	var a answer
	isList := json.Unmarshal(text, &a.Behaviours) == nil
	if !isList && json.Unmarshal(text, &a) != nil || a.Behaviours == nil && a.Inconclusive == "" {
		return sandboxscan.Result{}, fmt.Errorf(`the command answered %.80q; it must print JSON such as {"behaviours": ["leak"]}`, text)
	}
	result := sandboxscan.Result{Inconclusive: a.Inconclusive}
	for _, b := range a.Behaviours {
		result.Findings = append(result.Findings, sandboxscan.Finding{Rule: string(b), Severity: sandboxscan.Warning, Behaviour: b})
	}
	return result, checkBehaviours(a.Behaviours)
}

// A boundedBuffer drops what comes after maxAnswer bytes.
type boundedBuffer []byte

func (b *boundedBuffer) Write(data []byte) (int, error) {
	*b = append(*b, data[:min(len(data), maxAnswer-len(*b))]...)
	return len(data), nil
}
