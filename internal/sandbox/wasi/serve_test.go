package wasi_test

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi"
)

func TestServerEndsByItself(t *testing.T) {
	s := serve(t, ordinary, wasi.Live{})
	s.expect("echo hello => hello")
	s.stdin.Close()
	s.expectEnd(sandboxscan.Ending{Status: sandboxscan.Exited})

	s = serve(t, ordinary, wasi.Live{})
	s.say("exit")
	s.expectEnd(sandboxscan.Ending{Status: sandboxscan.Exited, ExitCode: 7})
}

func TestCancellingClosesAServerAndLeavesNoGoroutine(t *testing.T) {
	servant(t)
	before := runtime.NumGoroutine()
	for _, request := range []string{"echo ok", "block", "retry-read", "hang asleep", "hang yielding", "hang busy"} {
		s := serve(t, ordinary, wasi.Live{})
		s.expect(request + " => ok")
		time.Sleep(10 * time.Millisecond) // for it to settle into its wait
		s.close()
	}
	for start := time.Now(); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
		if time.Since(start) > hangGuard {
			t.Fatalf("%d goroutines are left of %d", runtime.NumGoroutine(), before)
		}
	}
}

func TestInputIsReadInEachWay(t *testing.T) {
	s := serve(t, ordinary, wasi.Live{})
	s.expect("try-read => try again\nretry-read => ok")
	time.Sleep(20 * time.Millisecond)
	s.expect("=> got it\nblock => ok\necho blocked => blocked")
	long := strings.Repeat("0123456789", 100_000)
	if s.ask("echo "+long) != long {
		t.Error("a long line came back changed")
	}
}

func TestTimersRunWhileInputIsAwaited(t *testing.T) {
	s := serve(t, ordinary, wasi.Live{})
	s.expect("later 1h => ok\necho awake => awake")
	s.say("later 20ms")
	if got := s.hear() + s.hear(); !strings.Contains(got, "rang") {
		t.Errorf("got %q", got)
	}
}

// Once it awaits a signal, Go's runtime yields for ever and never polls. So the requests go together.
func TestTimersRunWhileAServerOnlyYields(t *testing.T) {
	s := serve(t, ordinary, wasi.Live{})
	s.say("notify\nsleep 50ms")
	if got := s.hear() + " " + s.hear(); got != "ok ok" {
		t.Errorf("got %q", got)
	}
}

func TestClockAndRandomnessAreReal(t *testing.T) {
	a, b := serve(t, ordinary, wasi.Live{}), serve(t, ordinary, wasi.Live{})
	for _, request := range []string{"random", "sample /dev/urandom"} {
		if answer := a.ask(request); answer == b.ask(request) {
			t.Errorf("%s gave %s twice", request, answer)
		}
	}
	const nap = 30 * time.Millisecond
	start := time.Now()
	a.ask("sleep " + nap.String())
	told, err := time.Parse(time.RFC3339Nano, a.ask("now"))
	if err != nil || told.Before(start.Add(nap)) || told.After(time.Now()) {
		t.Errorf("after a sleep from %s, the time is %s (%v)", start, told, err)
	}
}

func TestRepeatableServerGivesTheSameAnswers(t *testing.T) {
	const nap = 30 * time.Millisecond
	answers := func(seed uint64, pause time.Duration) (all string) {
		world := sandboxscan.World{Ordinary: true, Seed: seed, Clock: time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)}
		s := serve(t, world, wasi.Live{Repeatable: true})
		s.expect("now => 2030-01-02T03:04:05Z")
		time.Sleep(pause)
		start := time.Now()
		s.expect("sleep " + nap.String() + " => ok\nnow => 2030-01-02T03:04:05.03Z")
		if time.Since(start) < nap {
			t.Error("the sleep was not real")
		}
		for _, request := range []string{"random", "sample /dev/urandom", "watch-clock 5ms", "now"} {
			all += s.ask(request) + "\n"
		}
		return all
	}
	first := answers(1, 0)
	if again := answers(1, nap); again != first {
		t.Errorf("got\n%sand then\n%s", first, again)
	}
	if answers(2, 0) == first {
		t.Error("the seed made no difference")
	}
}

func TestOnlyLimitsOnSpaceHold(t *testing.T) {
	world := ordinary
	world.Limits = sandboxscan.Limits{Fuel: 1, Output: 1, Timeout: 1, Memory: 64 << 20, FileSpace: 4096}
	for request, limit := range map[string]sandboxscan.Limit{"hoard": sandboxscan.LimitMemory, "truncate /tmp/a 5000": sandboxscan.LimitFileSpace} {
		s := serve(t, world, wasi.Live{})
		s.expect("write /tmp/a text => ok")
		s.say(request)
		s.expectEnd(sandboxscan.Ending{Status: sandboxscan.Stopped, Limit: limit})
	}
}

func TestServerHasItsWorld(t *testing.T) {
	serve(t, sandboxscan.World{
		Args:  []string{"-v"},
		Env:   []sandboxscan.Variable{{Name: "MODE", Value: "calm"}},
		Files: []sandboxscan.File{{Path: "/etc/motd", Content: []byte("hello")}},
	}, wasi.Live{}).expect(`
		env MODE => calm tool -v
		read /etc/motd => hello
		read /etc/passwd => capabilities insufficient`)
}

func BenchmarkRoundTrip(b *testing.B) {
	for _, setup := range []string{"echo", "block"} {
		b.Run(setup, func(b *testing.B) {
			s := serve(b, ordinary, wasi.Live{})
			s.ask(setup)
			for b.Loop() {
				s.ask("echo hello")
			}
		})
	}
}
