package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/sandboxscan/sandboxscan/detect"
	"github.com/sandboxscan/sandboxscan/internal/base/memcap"
)

// A checkedFlag is a flag whose value is checked as it is parsed.
type checkedFlag struct {
	kind, text string
	parse      func(string) error
}

func (f *checkedFlag) String() string { return f.text }

func (f *checkedFlag) Type() string { return f.kind }

func (f *checkedFlag) Set(text string) error {
	f.text = text
	return f.parse(text)
}

// choiceFlag adds a flag whose default is the value already in target.
func choiceFlag[T ~string](flags *pflag.FlagSet, target *T, name, usage string, choices ...T) {
	list := commaList(choices)
	flags.Var(&checkedFlag{"NAME", string(*target), func(text string) error {
		if *target = T(text); !slices.Contains(choices, *target) {
			return errors.New("choose from " + list)
		}
		return nil
	}}, name, usage+": "+list)
}

func commaList[T ~string](names []T) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(names), "[]"), " ", ", ")
}

func countFlag(flags *pflag.FlagSet, target *int, name, usage string, least int) {
	flags.Var(&checkedFlag{"N", strconv.Itoa(*target), func(text string) (err error) {
		if *target, err = strconv.Atoi(text); err != nil || *target < least {
			return fmt.Errorf("give a whole number, at least %d", least)
		}
		return nil
	}}, name, usage)
}

func effortFlag(flags *pflag.FlagSet, target *detect.Effort) {
	*target = detect.Normal
	choiceFlag(flags, target, "effort", "how many worlds to try", detect.Quick, detect.Normal, detect.Thorough)
}

func jobsFlag(flags *pflag.FlagSet, target *int, what string) {
	*target = min(runtime.GOMAXPROCS(0), memcap.Jobs())
	countFlag(flags, target, "jobs", "how many "+what+" to run at once", 1)
}

func seedFlag(flags *pflag.FlagSet, target *uint64) {
	flags.Var(&checkedFlag{"N", "0", func(text string) (err error) {
		if text == "random" {
			*target = rand.Uint64N(1 << 53) // which any JSON reader holds exactly
			return nil
		}
		if *target, err = strconv.ParseUint(text, 10, 64); err != nil {
			return errors.New(`give a whole number, or "random"`)
		}
		return nil
	}}, "seed", `fixes all chance; "random" picks one (default 0)`)
}

func fuelFlag(flags *pflag.FlagSet, target *uint64) {
	flags.Var(&checkedFlag{"N", strconv.FormatUint(*target, 10), func(text string) (err error) {
		if *target, err = strconv.ParseUint(text, 10, 63); err != nil || *target == 0 {
			return errors.New("give a whole number above 0")
		}
		return nil
	}}, "fuel", "limit on the work of one run, in instructions")
}

func memoryFlag(flags *pflag.FlagSet, target *uint64) {
	const page = 64 << 10
	flags.Var(&checkedFlag{"SIZE", strings.ReplaceAll(humanize.IBytes(*target), " ", ""), func(text string) (err error) {
		if *target, err = humanize.ParseBytes(text); err != nil || *target < page {
			return errors.New("give a size of at least 64KiB, such as 256MiB or 2GiB")
		}
		return nil
	}}, "memory", "limit on the memory of one run")
}

func durationFlag(flags *pflag.FlagSet, target *time.Duration, name, usage string) {
	flags.Var(&checkedFlag{"DURATION", target.String(), func(text string) (err error) {
		if *target, err = time.ParseDuration(text); err != nil || *target <= 0 {
			return errors.New("give a time above 0 with its unit, such as 500ms, 30s or 2m")
		}
		return nil
	}}, name, usage)
}
