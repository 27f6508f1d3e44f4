package python

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/base/child"
	"github.com/sandboxscan/sandboxscan/internal/source/tree"
)

//go:embed lower.py
var lowering string

// A parser is Python itself, from our own PATH and never the server's, with no access to the user's modules.
type parser struct {
	requests *json.Encoder
	answers  *json.Decoder
	// standard are the modules that come with Python.
	standard []string
	stop     func()
}

const parserTime = 2 * time.Minute

var errNoPython = errors.New("reading Python needs python3, of version 3.10 or later, in PATH")

func startParser(ctx context.Context) (*parser, error) {
	program, err := exec.LookPath("python3")
	if err != nil {
		return nil, errNoPython
	}
	limited, cancel := context.WithTimeout(ctx, parserTime)
	cmd := child.Command(limited, program, "-I", "-S", "-W", "ignore", "-c", lowering)
	cmd.Dir = "/" // a tool that picks a version of Python by the folder must not go by the server's
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	if err := cmp.Or(inputErr, outputErr, cmd.Start()); err != nil {
		cancel()
		return nil, fmt.Errorf("python3 does not start (%w)", err)
	}
	p := &parser{requests: json.NewEncoder(input), answers: json.NewDecoder(output)}
	p.stop = func() {
		cancel()
		_ = cmd.Wait() // it was killed
	}
	if err := p.answers.Decode(&p.standard); err != nil {
		p.stop()
		return nil, cmp.Or(ctx.Err(), errNoPython)
	}
	return p, nil
}

type request struct {
	Code    string `json:"code"`
	Package string `json:"package"`
	// Base is added to a line's number to make a node's place.
	Base int `json:"base"`
}

type answer struct {
	Nodes   []flatNode
	Imports []wanted
	// Failure completes a sentence about a file, and Line is where.
	Failure string
	Line    int
}

// A flatNode is followed by its parts.
type flatNode struct {
	tree.Node
	Parts int
}

// A wanted is a module that is imported. An optional one is a name after "from ... import", which need not be a module.
type wanted struct {
	Name     string
	Line     int
	Optional bool
}

func (p *parser) parse(r request) (a answer, err error) {
	err = cmp.Or(p.requests.Encode(r), p.answers.Decode(&a))
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return a, fmt.Errorf("parsing it crashes Python, or takes over %s, which is the limit", parserTime)
	}
	return a, err
}

func (a answer) tree() *tree.Node {
	next := 0
	var take func() *tree.Node
	take = func() *tree.Node {
		flat := &a.Nodes[next]
		next++
		flat.Kids = make([]*tree.Node, flat.Parts)
		for i := range flat.Kids {
			flat.Kids[i] = take()
		}
		return &flat.Node
	}
	return take()
}
