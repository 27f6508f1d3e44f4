// Package shard splits a list of work among processes, and checks that their results make up the whole.
package shard

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/digest"
)

// A Shard is one part of a scan or a bench.
type Shard struct {
	// Index counts from 0.
	Index int `json:"index"`
	Count int `json:"count"`
	// Total is the length of the whole list.
	Total int `json:"total"`
	// Work is a hash of the whole list and of the settings, which all shards of a run share.
	Work string `json:"work"`
}

// Parse reads I/N.
func Parse(text string) (*Shard, error) {
	first, second, _ := strings.Cut(text, "/")
	index, indexErr := strconv.ParseUint(first, 10, 31)
	count, countErr := strconv.ParseUint(second, 10, 31)
	if indexErr != nil || countErr != nil || index >= count {
		return nil, errors.New("give I/N with I from 0 to N-1, such as 0/4")
	}
	return &Shard{Index: int(index), Count: int(count)}, nil
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Of returns the shard with Total and Work set, given a name for each item of the
// whole list. A short secret can be guessed from a hash, so neither list may hold one.
func (s Shard) Of(items, settings []string) *Shard {
	s.Total, s.Work = len(items), digest.Of(fmt.Appendf(nil, "%q %q", items, settings))
	return &s
}

// size is how many items fall to the shard.
func (s Shard) size() int {
	if s.Index >= s.Total {
		return 0
	}
	return (s.Total-s.Index-1)/s.Count + 1
}

// Deal returns a shard's items. They are dealt like cards, since neighbours tend to cost the same.
func Deal[T any](s Shard, all []T) (hand []T) {
	for i, item := range all {
		if i%s.Count == s.Index {
			hand = append(hand, item)
		}
	}
	return hand
}

// Gather undoes [Deal], given the items of each shard in order.
func Gather[T any](hands [][]T) []T {
	all := []T{}
	for round := 0; slices.ContainsFunc(hands, func(hand []T) bool { return round < len(hand) }); round++ {
		for _, hand := range hands {
			if round < len(hand) {
				all = append(all, hand[round])
			}
		}
	}
	return all
}
