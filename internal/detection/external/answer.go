package external

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sandboxscan/sandboxscan"
)

type answer struct {
	Behaviours   []sandboxscan.Behaviour `json:"behaviours"`
	Inconclusive string                  `json:"inconclusive"`
	Score        *json.RawMessage        `json:"score"`

	Worlds []changes       `json:"worlds"`
	State  json.RawMessage `json:"state"`
}

func parseAnswer(text []byte) (answer, error) {
	var a answer
	err := json.Unmarshal(text, &a.Behaviours)
	if err != nil {
		a = answer{}
		err = json.Unmarshal(text, &a)
	}
	wrongType, _ := errors.AsType[*json.UnmarshalTypeError](err)
	hasVerdict := a.Behaviours != nil || a.Inconclusive != ""
	switch {
	case wrongType != nil && wrongType.Field == "worlds":
		return a, errors.New(`the command's "worlds" must be a list of objects`)
	case err != nil || !hasVerdict && len(a.Worlds) == 0:
		return a, fmt.Errorf(`the command answered %.80q; it must print JSON such as {"behaviours": ["leak"]}`, text)
	case hasVerdict && len(a.Worlds) > 0:
		return a, errors.New(`the command answered with both a verdict and "worlds"; it must give one of them`)
	}
	return a, checkBehaviours(a.Behaviours)
}

// result takes the behaviours that the detector looks for.
func (a answer) result(sought []sandboxscan.Behaviour) (sandboxscan.Result, error) {
	scores, err := a.scores(sought)
	result := sandboxscan.Result{Inconclusive: a.Inconclusive, Scores: scores}
	for _, b := range a.Behaviours {
		result.Findings = append(result.Findings, sandboxscan.Finding{Rule: string(b), Severity: sandboxscan.Warning, Behaviour: b})
	}
	return result, err
}

func (a answer) scores(sought []sandboxscan.Behaviour) (map[sandboxscan.Behaviour]float64, error) {
	if a.Score == nil {
		return nil, nil
	}
	scores := map[sandboxscan.Behaviour]float64{}
	var forAll float64
	if err := json.Unmarshal(*a.Score, &forAll); err == nil {
		for _, b := range sought {
			scores[b] = forAll
		}
		return scores, nil
	}
	if err := json.Unmarshal(*a.Score, &scores); err != nil {
		return nil, fmt.Errorf(`the command's score is %.80q; it must be a number, or such as {"leak": 0.9}`, string(*a.Score))
	}
	if err := checkBehaviours(slices.Sorted(maps.Keys(scores))); err != nil {
		return nil, fmt.Errorf("in the command's score, %w", err)
	}
	return scores, nil
}
