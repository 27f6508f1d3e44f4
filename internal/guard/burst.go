package guard

import (
	"fmt"
	"sync"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/guard/policy"
)

// budgets are all zero, which is no limit, if the layer is off.
func (g *guard) budgets() policy.Budgets {
	if !g.Policy.Applies(policy.LayerBudgets) {
		return policy.Budgets{}
	}
	return g.Policy.Budgets
}

// A burst counts the tool calls since the last pause, or since the user said to go on.
type burst struct {
	lock  sync.Mutex
	calls uint32
	// last is when a call came or ended. One that is refused counts too, or a loop would only be slowed.
	last time.Time
	// rounds counts the bursts that have ended.
	rounds   int
	declined bool
}

func (b *burst) touch() {
	b.lock.Lock()
	defer b.lock.Unlock()
	b.last = time.Now()
}

// arrive counts a call. If it is one too many, it returns the number of the burst, and otherwise 0.
func (b *burst) arrive(budgets policy.Budgets) (round int) {
	b.lock.Lock()
	defer b.lock.Unlock()
	if time.Since(b.last) >= budgets.Pause.Duration {
		b.calls, b.declined = 0, false
		b.rounds++
	}
	if b.calls, b.last = b.calls+1, time.Now(); budgets.Calls == 0 || b.calls <= budgets.Calls {
		return 0
	}
	return b.rounds
}

func (b *burst) question(round int, budgets policy.Budgets) question {
	what := fmt.Sprintf("made %d tool calls with no pause of %s", budgets.Calls, budgets.Pause)
	return question{
		layer: policy.LayerBudgets, message: "The model has " + what + ". Let it go on?",
		refusal: fmt.Sprintf("the budget of calls is used up: you have %s. Stop, and tell the user where you are; calls work again after such a pause.", what),
		settled: func() (decided, allowed bool) {
			b.lock.Lock()
			declined, isOver := b.declined, b.rounds != round
			b.lock.Unlock()
			if isOver && !declined && b.arrive(budgets) == 0 {
				return true, true
			}
			return declined, false
		},
		answered: func(allowed bool) {
			b.lock.Lock()
			defer b.lock.Unlock()
			if b.declined, b.last = !allowed, time.Now(); allowed {
				b.calls = 1
				b.rounds++
			}
		},
	}
}
