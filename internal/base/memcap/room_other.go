//go:build !linux

package memcap

func measureRoom() uint64 { return uncapped }
