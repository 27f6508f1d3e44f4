package javascript

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/base/child"
)

// esbuild has no limit on nesting, and Go cannot recover when it runs out of stack. So it runs
// in a process of its own: this very program, started again under another name.
const (
	bundlerName  = "sandboxscan-bundle"
	bundlerStack = 64 << 20
	bundlerTime  = 2 * time.Minute
)

func init() {
	if len(os.Args) == 1 && os.Args[0] == bundlerName {
		debug.SetMaxStack(bundlerStack)
		debug.SetGCPercent(400)
		var r request
		if err := gob.NewDecoder(os.Stdin).Decode(&r); err == nil {
			_ = gob.NewEncoder(os.Stdout).Encode(r.bundle()) // the parent sees if there is no answer
		}
		os.Exit(0)
	}
}

func bundleApart(ctx context.Context, r request) (made bundle, err error) {
	var question bytes.Buffer
	self, err := os.Executable()
	if err := cmp.Or(err, gob.NewEncoder(&question).Encode(r)); err != nil {
		return made, err
	}
	limited, cancel := context.WithTimeout(ctx, bundlerTime)
	defer cancel()
	cmd := child.Command(limited, self)
	var complaint bytes.Buffer
	cmd.Args[0], cmd.Stdin, cmd.Stderr = bundlerName, &question, &complaint
	answer, err := cmd.Output()
	switch {
	case limited.Err() != nil:
		return made, cmp.Or(ctx.Err(), fmt.Errorf("bundling it takes over %s, which is the limit", bundlerTime))
	case bytes.Contains(complaint.Bytes(), []byte("stack overflow")):
		return made, errors.New(tooDeep)
	case err != nil:
		return made, fmt.Errorf("the bundler failed (%w)", err)
	}
	if err := gob.NewDecoder(bytes.NewReader(answer)).Decode(&made); err != nil {
		return made, fmt.Errorf("the bundler gave no answer (%w)", err)
	}
	if made.Failure != "" {
		return made, errors.New(made.Failure)
	}
	return made, nil
}
