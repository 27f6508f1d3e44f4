package wasi

import (
	"encoding/binary"
	"io"
	"math/rand/v2"

	"github.com/sandboxscan/sandboxscan"
)

// surroundings are what is simulated for a scan, and real for a server.
type surroundings struct {
	time          timeline
	random, stdin io.Reader
}

func simulate(world sandboxscan.World, stdin io.Reader) (surroundings, error) {
	clock, err := newClock(world.Clock, world.Pace)
	if err != nil {
		return surroundings{}, err
	}
	peer, inLockstep := stdin.(Lockstep)
	if inLockstep {
		stdin = awaitedInput{peer}
	}
	return surroundings{time: &virtualTime{clock: clock, peer: peer}, random: seeded(world.Seed), stdin: stdin}, nil
}

func seeded(seed uint64) io.Reader {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	return rand.NewChaCha8(key)
}
