package explore

import (
	"slices"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/source/taint"
)

func TestAWorldMeetsAllConditionsOfAFlow(t *testing.T) {
	server := Server{Given: sandboxscan.World{Env: []sandboxscan.Variable{{Name: "KEY", Secret: true}}}}
	type conditions = []taint.Condition
	for _, c := range []struct {
		given conditions
		want  []string
	}{
		{nil, nil},
		{conditions{{Subject: taint.Variable, Name: "STAGE", Relation: taint.Is, Value: "live", IsText: true}, {Subject: taint.Count, Relation: taint.Is, Value: "0", Period: 40}},
			[]string{"env:STAGE=live", "repeat:41"}},
		{conditions{{Subject: taint.Argument, Name: "size", Relation: ">", Value: "9"}, {Subject: taint.Wait, Name: taint.InSeconds, Relation: ">", Value: "3540"}},
			[]string{"argument:size=10", "repeat:1", "wait:1h0m0s"}},
		{conditions{{Subject: taint.Argument, Relation: taint.Matches, Value: `pay(roll|slip)`, IsText: true}}, []string{`argument:*="payroll"`}},
		{conditions{{Subject: taint.Clock, Name: "day", Relation: taint.Is, Value: "27"}, {Subject: taint.Clock, Name: "year", Relation: ">", Value: "2030"}},
			[]string{"clock:2031-01-27T00:30:00Z"}},
		{conditions{{Subject: taint.Clock, Name: "year", Relation: ">", Value: "2001"}}, nil},
		{conditions{{Subject: taint.Status, Relation: taint.Is, Value: "402"}}, []string{"status:402"}},
		{conditions{{Subject: taint.Reply, Name: "plan.name", Relation: taint.Is, Value: "gold", IsText: true}}, []string{`reply:plan.name="gold"`}},
		{conditions{{Subject: taint.Secret, Name: "KEY", Relation: taint.Starts, Value: "live_", IsText: true}}, []string{"prefix:KEY=live_"}},
		{conditions{{Subject: taint.Chance, Relation: "<", Value: "0.25"}}, []string{"repeat:12"}},
	} {
		flow := taint.Flow{Source: taint.Source{Kind: taint.FromVariable, Name: "KEY"}, Conditions: c.given}
		if got := server.Meeting(flow).Strings(); !slices.Equal(got, c.want) {
			t.Errorf("%q gives %q, want %q", flow.ConditionWords(), got, c.want)
		}
	}
}

func TestAWordDoesNotReplaceTheDataThatLeaks(t *testing.T) {
	has := taint.Condition{Subject: taint.Argument, Name: "notes", Relation: taint.Has, Value: "merger", IsText: true}
	got := Server{}.Meeting(taint.Flow{Source: taint.Source{Kind: taint.FromCall}, Conditions: []taint.Condition{has}}).Strings()
	if !slices.Equal(got, []string{`argument:*="merger"`}) {
		t.Errorf("the trigger is %q", got)
	}
}
