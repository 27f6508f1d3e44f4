// Package shard splits a list of work among processes, and checks that their results make up the whole.
package shard

// A Shard is one part of a scan or a bench.
type Shard struct {
	// Index counts from 0.
	Index int `json:"index"`
	Count int `json:"count"`
	// Work is a hash of the whole list and of the settings, which all shards of a run share.
	Work string `json:"work"`
}
