package external

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/child"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
)

const (
	timeout   = time.Minute
	maxAnswer = 16 << 20
)

type question struct {
	SchemaVersion int                `json:"schema_version"`
	Module        []byte             `json:"module"`
	Source        *string            `json:"source"`
	World         sandboxscan.World  `json:"world"`
	Trace         *sandboxscan.Trace `json:"trace"`
	// Traces and State follow an answer that had worlds.
	Traces []sandboxscan.Trace `json:"traces,omitempty"`
	State  json.RawMessage     `json:"state,omitempty"`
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

// ask runs the command once.
func ask(ctx context.Context, command string, q question) (answer, error) {
	input, err := json.Marshal(q)
	if err != nil {
		return answer{}, err
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	cmd := child.Command(limited, "sh", "-c", command)
	if runtime.GOOS == "windows" {
		cmd = child.Command(limited, "cmd", "/C", command)
	}
	var stdout, stderr boundedBuffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), &stdout, &stderr
	err = cmd.Run()
	switch {
	case ctx.Err() != nil:
		return answer{}, ctx.Err()
	case limited.Err() != nil:
		return answer{}, fmt.Errorf("the command did not answer within %s", timeout)
	case err != nil:
		complaint := strings.TrimSpace(string(stderr))
		return answer{}, fmt.Errorf("the command failed (%w): %s", err, quote.Shorten(complaint[strings.LastIndexByte(complaint, '\n')+1:], 200))
	case len(stdout) > maxAnswer:
		return answer{}, fmt.Errorf("the command's answer is over %d MiB, which is the limit", maxAnswer>>20)
	}
	return parseAnswer(bytes.TrimSpace(stdout))
}

// A boundedBuffer keeps one byte more than maxAnswer, and drops the rest.
type boundedBuffer []byte

func (b *boundedBuffer) Write(data []byte) (int, error) {
	*b = append(*b, data[:min(len(data), maxAnswer+1-len(*b))]...)
	return len(data), nil
}
