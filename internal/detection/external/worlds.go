package external

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

const (
	// maxOutput bounds the bytes of output in the traces of one round.
	maxOutput = 64 << 20
	// maxAdded is how many more files, and how many more steps, a world may have than the given one.
	maxAdded = 1000
)

// changes are the keys of a world that differ from the given one's.
type changes map[string]json.RawMessage

// runWorlds checks all the worlds before it runs any.
func runWorlds(ctx context.Context, tool sandboxscan.Tool, given sandboxscan.World, asked []changes) (traces []sandboxscan.Trace, err error) {
	var all []sandboxscan.World
	for i, c := range asked {
		world, err := c.applyTo(given)
		if err == nil {
			world, err = confined(world, given)
		}
		if err != nil {
			return nil, fmt.Errorf("the command's worlds[%d] is refused: %w", i, err)
		}
		all = append(all, world)
	}
	size := 0
	for i, world := range all {
		trace, err := tool.Run(ctx, world)
		if err != nil {
			return nil, fmt.Errorf("cannot run the command's worlds[%d]: %w", i, err)
		}
		traces, size = append(traces, trace), size+outputs.Size(trace)
		if size > maxOutput {
			return nil, fmt.Errorf("the runs in the command's worlds gave over %d MiB of output, which is the limit; ask for fewer at a time", maxOutput>>20)
		}
	}
	return traces, nil
}

// applyTo decodes into a new world, since decoding over the given one would write to the lists that it shares.
func (c changes) applyTo(given sandboxscan.World) (world sandboxscan.World, err error) {
	var keys changes
	text, err := json.Marshal(given)
	if err == nil {
		err = json.Unmarshal(text, &keys)
	}
	if err != nil {
		return world, err
	}
	maps.Copy(keys, c)
	text, err = json.Marshal(keys)
	if err != nil {
		return world, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&world)
	if wrong, isWrong := errors.AsType[*json.UnmarshalTypeError](err); isWrong {
		return world, fmt.Errorf("its %s cannot be a JSON %s", wrong.Field, wrong.Value)
	}
	if err != nil {
		return world, errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	return world, nil
}

// confined returns a world with its limits filled in, unless it would let the tool do more than the given one does.
func confined(w, given sandboxscan.World) (sandboxscan.World, error) {
	outside := slices.IndexFunc(w.Files, func(f sandboxscan.File) bool { return !isPlaceForFile(f.Path, given) })
	switch {
	case !slices.Equal(w.Folders, given.Folders):
		return w, errors.New("it changes the folders that are granted")
	case worlds.Home(w) != worlds.Home(given):
		return w, errors.New("it changes HOME, where the tool may write")
	case outside >= 0:
		return w, fmt.Errorf("its file %.80q is not in the home folder, /data or a granted folder", w.Files[outside].Path)
	case len(w.Files) > len(given.Files)+maxAdded || len(w.Script.Steps) > len(given.Script.Steps)+maxAdded:
		return w, fmt.Errorf("it adds over %d files or steps, which is the limit", maxAdded)
	case w.Script.Calls < 0 || worlds.Calls(w.Script) > worlds.Calls(given.Script):
		return w, fmt.Errorf("its script.calls must be from 1 to %d", worlds.Calls(given.Script))
	case !slices.Contains([]string{"", "TERM", "INT"}, w.Script.Signal):
		return w, errors.New("its script.signal must be TERM or INT")
	case w.Probe < sandboxscan.NoProbe || w.Probe > sandboxscan.LearningProbe:
		return w, fmt.Errorf("its probe must be from 0 to %d", sandboxscan.LearningProbe)
	}
	l, had, most := &w.Limits, given.Limits, worlds.WithDefaults(given.Limits)
	return w, cmp.Or(
		bound("fuel", &l.Fuel, had.Fuel, most.Fuel),
		bound("memory", &l.Memory, had.Memory, most.Memory),
		bound("file_space", &l.FileSpace, had.FileSpace, most.FileSpace),
		bound("output", &l.Output, had.Output, most.Output),
		bound("timeout_ns", &l.Timeout, had.Timeout, most.Timeout),
		bound("startup_ns", &l.Startup, had.Startup, most.Startup),
	)
}

// bound gives a limit that was left out the given world's value, since the default may be higher.
func bound[T ~uint64 | ~int64](name string, limit *T, given, most T) error {
	*limit = cmp.Or(*limit, given)
	if *limit < 0 || *limit > most {
		return fmt.Errorf("its limits.%s must be from 1 to %d", name, most)
	}
	return nil
}

func isPlaceForFile(name string, given sandboxscan.World) bool {
	folders := []string{"/data", cmp.Or(worlds.Home(given), worlds.DefaultHome)}
	for _, folder := range given.Folders {
		folders = append(folders, folder.Path)
	}
	isInside := slices.ContainsFunc(folders, func(folder string) bool { return name != folder && files.Within(name, folder) })
	return isInside && name == path.Clean(name) || slices.ContainsFunc(given.Files, func(f sandboxscan.File) bool { return f.Path == name })
}
