package probe

import (
	"fmt"
	"math"
	"slices"
	"time"
)

const (
	never = math.MaxInt64

	mostPatience, leastPatience = 2 * time.Second, 2 * time.Millisecond
	// A server that is busy for this long may be waiting for a timer, which only a free clock will fire.
	mostUnrested = 10 * time.Second
	// connecting is how long a process that has said hello gets to connect, in a quiet jail. It may have ended.
	connecting = 20 * time.Millisecond
)

// Settle waits until the jail is quiet and all its reports are read. It gives up, and returns
// false, when done (which may be nil) is true, or after a while that shrinks each time it runs out.
func (s *Session) Settle(done func() bool) bool {
	began := time.Now()
	for pause := 50 * time.Microsecond; done == nil || !done(); pause = min(pause*3/2, 2*time.Millisecond) {
		resting := s.isResting()
		waited := time.Since(began)
		if resting && !s.awaitsConnection(waited) {
			s.patience, s.unrested = mostPatience, 0
			return true
		}
		if !resting && waited > s.patience {
			s.runOut(waited)
			return false
		}
		time.Sleep(pause)
	}
	return false
}

// isResting reads the inbox on both sides, because a process that waits for room there is asleep too.
func (s *Session) isResting() bool {
	before := s.catchUp()
	resting := s.quiet() && s.process.IsAsleep() && s.quiet()
	after := s.catchUp()
	return resting && before == after
}

func (s *Session) awaitsConnection(waited time.Duration) bool {
	s.lock.Lock()
	defer s.lock.Unlock()
	if waited > connecting {
		s.expected = min(s.expected, 0)
	}
	return s.expected > 0
}

func (s *Session) runOut(waited time.Duration) {
	s.patience, s.unrested = max(s.patience/4, leastPatience), s.unrested+waited
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.unrested > mostUnrested {
		s.lose(restless)
	}
}

// Skip moves the clock of a quiet jail to its earliest timer, if that is due
// within the limit. It does not wait for what the timer sets off.
func (s *Session) Skip(limit time.Duration) (skipped time.Duration, ok bool) {
	ms, settled := s.untilDue()
	if !settled || ms > limit.Milliseconds() {
		return 0, false
	}
	s.tick(ms)
	return time.Duration(ms) * time.Millisecond, true
}

// Pass lets time go by, and settles after each timer. After the first few, each
// jump is at least twice the last, so a fast interval cannot make a year cost much.
func (s *Session) Pass(d time.Duration) {
	const exactSteps = 20
	s.Settle(nil)
	left, least := d.Milliseconds(), int64(1)
	for step := 0; left > 0 && s.Active(); step++ {
		ms, _ := s.untilDue()
		if step >= exactSteps {
			ms = max(ms, least)
			least *= 2
		}
		ms = min(ms, left)
		left -= ms
		s.tick(ms)
		s.Settle(nil)
	}
}

// Jump moves the clock on in one step, so that each timer that is due fires once, and settles.
func (s *Session) Jump(d time.Duration) {
	s.tick(d.Milliseconds())
	s.Settle(nil)
}

// Report has each process send its coverage, one at a time so that their lines do not mix.
func (s *Session) Report() {
	if !s.Active() {
		return
	}
	s.untilDue() // at a tick, a probe checks its hooks
	s.lock.Lock()
	connections := slices.Clone(s.connections)
	s.lock.Unlock()
	for _, c := range connections {
		order(c, "report")
		s.patience = mostPatience
		s.Settle(func() bool { return !s.Active() })
	}
}

// untilDue returns the ms until the earliest timer. It has to ask, since timers have come and gone since the last tick.
func (s *Session) untilDue() (ms int64, settled bool) {
	if !s.Active() {
		return never, false
	}
	s.tick(0)
	settled = s.Settle(nil)
	s.lock.Lock()
	defer s.lock.Unlock()
	return max(s.due-s.now, 1), settled && s.lost == ""
}

func (s *Session) tick(ms int64) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.now, s.due = s.now+ms, never
	for _, c := range s.connections {
		s.lines-- // for its answer
		order(c, fmt.Sprint("tick ", s.now))
	}
}
