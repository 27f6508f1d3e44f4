package wasi

import (
	"io"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/wasm/meter"
)

const (
	maxTableEntries = 10_000_000
	maxOpenFiles    = 1024
	maxSleep        = 100 * 365 * 24 * time.Hour

	// hostCallFuel is about what a host call takes, in the time of instructions.
	hostCallFuel = 1000
	// fuelPerFill is small enough that the interpreter asks again within milliseconds.
	fuelPerFill = 1 << 18
)

// admit accounts for what the module starts with, before wazero allocates it.
func (p *process) admit(m *Module) (limit sandboxscan.Limit, exceeded bool) {
	for _, memory := range m.Memories {
		if uint64(memory.Min)*pageSize > p.memory.limit {
			return sandboxscan.LimitMemory, true
		}
	}
	for _, table := range m.Tables {
		p.entries += uint64(table.Min)
	}
	return sandboxscan.LimitTable, p.entries > maxTableEntries
}

func (p *process) growTable(added, size, declaredMax uint32) {
	if uint64(size)+uint64(added) > uint64(declaredMax) {
		return // the instruction fails, as the module asked
	}
	p.entries += uint64(added)
	if p.entries > maxTableEntries {
		panic(stoppedBy(sandboxscan.LimitTable))
	}
	p.spend(uint64(added))
}

func (p *process) fuelUsed() uint64 {
	if p.tank == nil {
		return 0
	}
	// A tank below zero wraps around, which makes this an addition. A run's first branches may put back more than it has paid.
	return uint64(max(0, int64(p.issued-p.tank.Get())))
}

// spend charges for the host's work, before it is done.
func (p *process) spend(fuel uint64) {
	level := p.tank.Get() - fuel
	p.tank.Set(level)
	if int64(level) < 0 {
		p.refuel()
	}
}

func (p *process) spendOnBytes(n uint64) { p.spend(n / meter.BytesPerUnit) }

// refuel is called when the tank runs out. The fuel is handed out in small
// fills, so that even a tool that makes no host call comes here and can be stopped.
func (p *process) refuel() {
	used := p.fuelUsed()
	if used > p.limits.Fuel {
		panic(stoppedBy(sandboxscan.LimitFuel))
	}
	p.checkDeadline()
	p.detour.checkFuel(used)
	fill := min(fuelPerFill, p.limits.Fuel-used)
	p.tank.Set(fill)
	p.issued = used + fill
}

func (p *process) checkDeadline() {
	if p.ctx.Err() != nil || time.Now().After(p.deadline) {
		panic(stoppedBy(sandboxscan.LimitTimeout))
	}
}

// An outputStream ends the run at the output limit, keeping what fits.
type outputStream struct {
	process *process
	to      io.Writer
}

func (s outputStream) Write(data []byte) (int, error) {
	p := s.process
	n, err := s.to.Write(data[:min(uint64(len(data)), p.limits.Output-p.output)])
	p.countOutput(len(data))
	return n, err
}

func (p *process) countOutput(bytes int) {
	p.output += uint64(bytes)
	if p.output > p.limits.Output {
		panic(stoppedBy(sandboxscan.LimitOutput))
	}
}
