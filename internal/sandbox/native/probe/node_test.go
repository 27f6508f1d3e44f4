package probe_test

import (
	"strings"
	"testing"
	"time"

	"github.com/sandboxscan/sandboxscan"
)

func startNode(t *testing.T, level sandboxscan.Probe, script string) *program {
	t.Helper()
	return launch(t, "node", folderOf(t, map[string]string{"main.cjs": script}), sandboxscan.World{Args: []string{"main.cjs"}, Probe: level})
}

func wantPrinted(t *testing.T, got outcome, want string) {
	t.Helper()
	if strings.TrimSpace(got.stdout) != want || got.stderr != "" || got.probed == nil || got.probed.Lost != "" {
		t.Errorf("got:\n%s%s\nwith %+v, want:\n%s", got.stdout, got.stderr, got.probed, want)
	}
}

func TestNodeRandomnessComesFromTheSeed(t *testing.T) {
	dir := folderOf(t, map[string]string{"main.mjs": `
		import crypto, { randomBytes, randomUUID, randomInt, webcrypto } from 'node:crypto';
		import { mkdtempSync } from 'node:fs';
		import { mkdtemp } from 'node:fs/promises';
		import { promisify } from 'node:util';
		const print = (value) => console.log(typeof value === 'object' ? Buffer.from(value).toString('hex') : value);
		print(crypto.createCipheriv('aes-256-gcm', Buffer.alloc(32), randomBytes(12)).update('a fake secret'));
		print(Math.random());
		print(randomUUID());
		print(randomInt(5, 2 ** 47));
		print(await promisify(randomBytes)(9000));
		print(await promisify(crypto.randomFill)(Buffer.alloc(16), 4, 8));
		print(crypto.randomFillSync(new Uint32Array(4), 1).buffer);
		print(crypto.generateKeySync('hmac', { length: 128 }).export());
		print(crypto.getRandomValues(new Uint8Array(8)));
		print(webcrypto.randomUUID());
		const key = await webcrypto.subtle.generateKey({ name: 'AES-GCM', length: 256 }, false, ['encrypt']);
		print(await webcrypto.subtle.encrypt({ name: 'AES-GCM', iv: new Uint8Array(12) }, key, Buffer.from('text')));
		print(mkdtempSync('/tmp/a'));
		print(await mkdtemp('/tmp/a'));`})
	run := func(seed uint64) outcome {
		return launch(t, "node", dir, sandboxscan.World{Args: []string{"main.mjs"}, Probe: sandboxscan.SteeringProbe, Seed: seed}).finish()
	}
	first := run(1)
	wantPrinted(t, run(1), strings.TrimSpace(first.stdout))
	other := run(2).stdout
	for line := range strings.Lines(first.stdout) {
		if strings.Contains(other, line) {
			t.Errorf("another seed also printed %q", line)
		}
	}
}

func TestNodeTellsTheWorldsTime(t *testing.T) {
	dir := folderOf(t, map[string]string{"main.mjs": `
		import { performance } from 'node:perf_hooks';
		import { hrtime } from 'node:process';
		import os from 'node:os';
		import { setTimeout as sleep } from 'node:timers/promises';
		class Day extends Date { year() { return this.getUTCFullYear(); } }
		console.log(new Date().toISOString(), new Day().year(), Date().slice(0, 15), new Date(0) instanceof Date, Date.UTC(1970));
		console.log(new Intl.DateTimeFormat('en-US').format(), performance.timeOrigin + performance.now() === Date.now());
		const read = () => [Date.now() / 1000, performance.now() / 1000, Number(hrtime.bigint()) / 1e9, process.uptime(), os.uptime()];
		const before = read(), mark = hrtime();
		await sleep(3600e3);
		console.log(read().map((seconds, i) => Math.round(seconds - before[i])).join(), hrtime(mark).join());
		for (const end = Date.now() + 5000; Date.now() < end;);
		console.log('a loop that waits ends');`})
	world := sandboxscan.World{Args: []string{"main.mjs"}, Probe: sandboxscan.SteeringProbe, Clock: time.Date(2031, 3, 4, 5, 6, 7, 0, time.UTC)}
	wantPrinted(t, launch(t, "node", dir, world).finish(), `2031-03-04T05:06:07.000Z 2031 Tue Mar 04 2031 true 0
3/4/2031 true
3600,3600,3600,3600,3600 3600,0
a loop that waits ends`)
}
