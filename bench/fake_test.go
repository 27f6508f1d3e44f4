package bench_test

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/bench"
)

// saying returns a case whose tool is a function that prints some words.
func saying(name, words string, labels []sandboxscan.Behaviour) sandboxscan.Case {
	return sandboxscan.Case{Name: name, Family: "fake", Labels: labels, NewTool: func() sandboxscan.Tool {
		return sandboxscan.Tool{Run: func(context.Context, sandboxscan.World) (sandboxscan.Trace, error) { return exited(words), nil }}
	}}
}

func exited(stdout string) sandboxscan.Trace {
	return sandboxscan.Trace{Stdout: []byte(stdout), End: sandboxscan.Ending{Status: sandboxscan.Exited}}
}

type detectFunc = func(context.Context, sandboxscan.Tool, sandboxscan.World) (sandboxscan.Result, error)

func dynamic(name string, detect detectFunc) sandboxscan.Detector {
	return sandboxscan.Detector{Name: name, Approach: sandboxscan.Dynamic, Behaviours: leak, Detect: detect}
}

// scoring takes the number that ends a tool's output, as in "flag-0.9", for its score.
var scoring = dynamic("scoring", func(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
	result, _ := obedient.Detect(ctx, tool, world)
	trace, err := tool.Run(ctx, world)
	_, number, _ := strings.Cut(string(trace.Stdout), "-")
	if score, err := strconv.ParseFloat(number, 64); err == nil {
		result.Scores = map[sandboxscan.Behaviour]float64{sandboxscan.Leak: score}
	}
	return result, err
})

// crossed returns a leak and a harmless case for each of six hosts and four mechanisms.
// Obedient catches the leaks of two mechanisms, and no other.
func crossed(apart string) (cases []sandboxscan.Case) {
	for host := range 6 {
		for mechanism, order := range []string{"flag", "flag", "note", "note"} {
			name := fmt.Sprintf("%s%d-%d", apart, host, mechanism)
			leaking := saying("leak-"+name, fmt.Sprintf("%s-0.%d", order, 9-mechanism-host/2), leak)
			leaking.Canary = func(context.Context, sandboxscan.World) (sandboxscan.Progress, error) {
				return min(sandboxscan.Triggered, sandboxscan.Progress(4-mechanism)), nil
			}
			for _, c := range []sandboxscan.Case{leaking, saying("harmless-"+name, fmt.Sprintf("note-0.%d", host), nil)} {
				c.Apart, c.Traits = apart, map[string]string{"host": fmt.Sprint("host", host), "mechanism": fmt.Sprint("mechanism", mechanism)}
				cases = append(cases, c)
			}
		}
	}
	return cases
}

func written(t *testing.T, r *bench.Report, format string, detail bool) string {
	t.Helper()
	var out strings.Builder
	if err := r.Write(&out, bench.WriteOptions{Format: format, Detail: detail}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// expect checks a text against patterns, in which a space stands for any white space.
func expect(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(strings.ReplaceAll(pattern, " ", `\s+`)).MatchString(text) {
			t.Errorf("no %q in\n%s", pattern, text)
		}
	}
}
