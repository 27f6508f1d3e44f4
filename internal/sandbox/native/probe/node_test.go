package probe_test

import (
	"fmt"
	"path"
	"reflect"
	"slices"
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

func TestNodeTimers(t *testing.T) {
	for name, c := range map[string]struct{ script, want string }{
		"in order, with promises between": {`
			setTimeout(() => log('late'), 3600e3);
			setTimeout(() => Promise.resolve().then(() => log('first')), 20);
			setTimeout(log, 20, 'second');
			setTimeout(log, 0, 'at once');`, "0 at once\n20 first\n20 second\n3600000 late"},
		"cleared, refreshed and let go": {`
			clearTimeout(+setTimeout(log, 5, 'by number'));
			require('timers').clearInterval(setTimeout(log, 5, 'by object'));
			const moved = setTimeout(log, 30, 'moved');
			setTimeout(() => moved.refresh(), 20);
			let turns = 0;
			setInterval(function () { log('turn'); if (++turns === 2) clearInterval(this); }, 7);
			log(setTimeout(log, 60, 'too late').unref().hasRef());`, "0 false\n7 turn\n14 turn\n50 moved"},
		"promises": {`
			const promises = require('timers/promises');
			log(await require('util').promisify(setTimeout)(100, 'slept'));
			await promises.scheduler.wait(100);
			for await (const value of promises.setInterval(100, 'turn')) { log(value); break; }
			await promises.setTimeout(1e6, 0, { signal: AbortSignal.timeout(100) }).catch((e) => log(e.name + ' ' + e.cause.name));`,
			"100 slept\n300 turn\n400 AbortError TimeoutError"},
		"context": {`
			const storage = new (require('async_hooks').AsyncLocalStorage)();
			for (const name of 'ab') storage.run(name, () => setTimeout(() => log(storage.getStore()), 10));`, "10 a\n10 b"},
		"one that throws": {`
			process.on('uncaughtException', (e) => log(e.message));
			setTimeout(() => { throw Error('thrown'); }, 10);
			setTimeout(log, 10, 'next');`, "10 thrown\n10 next"},
		"a loop that polls": {`
			let ready = false;
			setTimeout(() => { ready = true; }, 5);
			while (!ready) await new Promise((done) => setTimeout(done));
			log('ready');`, "5 ready"},
		"a back-off beside a time-out, over a socket that is kept alive": {`
			let asked = 0;
			const host = require('http').createServer((_, reply) => reply.writeHead(++asked < 5 ? 503 : 200).end());
			await new Promise((done) => host.listen(8080, '127.0.0.1', done));
			for (let wait = 2000; ; wait *= 2) {
				const reply = await fetch('http://127.0.0.1:8080', { signal: AbortSignal.timeout(50) });
				await reply.text();
				log(reply.status);
				if (reply.ok) process.exit();
				await new Promise((done) => setTimeout(done, wait));
			}`, "0 503\n2000 503\n6000 503\n14000 503\n30000 200"},
	} {
		t.Run(name, func(t *testing.T) {
			script := "const start = Date.now(), log = (text) => console.log(`${Date.now() - start} ${text}`); (async () => {" + c.script + "})()"
			wantPrinted(t, startNode(t, sandboxscan.SteeringProbe, script).finish(), c.want)
		})
	}
}

func TestSkipKeepsToItsLimit(t *testing.T) {
	p := startNode(t, sandboxscan.SteeringProbe, `setTimeout(console.log, 60e3, 'fired')`)
	p.ready()
	if _, ok := p.Skip(time.Second); ok {
		t.Error("skipped beyond the limit")
	}
	if skipped, ok := p.Skip(time.Hour); !ok || skipped != time.Minute {
		t.Errorf("skipped %v, %v", skipped, ok)
	}
	wantPrinted(t, p.finish(), "fired")
}

func TestAYearPassesInFewTicks(t *testing.T) {
	p := startNode(t, sandboxscan.SteeringProbe, `
		let turns = 0;
		setInterval(() => turns++, 10).unref();
		setTimeout(() => setTimeout(console.log, 864e5, 'two days'), 864e5);
		process.stdin.resume().on('end', () => console.log(new Date().toISOString(), turns > 20 && turns < 100));`)
	p.ready()
	p.Pass(365 * 24 * time.Hour)
	wantPrinted(t, p.finish(), "two days\n2027-01-15T09:30:00.000Z true")
}

func TestNodeChildrenAndWorkersAreSteady(t *testing.T) {
	dir := folderOf(t, map[string]string{
		"child.cjs": `
			const now = new Date().toISOString();
			setTimeout(() => console.log(now, require('crypto').randomUUID(), process.pid, process.ppid), Number(process.argv[2]));`,
		"main.cjs": `
			const { execSync, execFileSync, spawn } = require('child_process'), { once } = require('events'), fs = require('fs');
			setTimeout(async () => {
				const alone = { env: {}, stdio: 'inherit' };
				execFileSync(process.execPath, ['child.cjs', '0'], alone);
				execFileSync(process.execPath, ['child.cjs', '0'], alone);
				execSync(process.execPath + ' child.cjs 0', alone);
				await once(new (require('worker_threads').Worker)('./child.cjs', { argv: [0] }), 'exit');
				await once(spawn(process.execPath, ['child.cjs', '60000'], alone), 'exit');
				fs.writeFileSync('/tmp/made', '');
				const os = require('os');
				console.log(JSON.stringify([process.pid, process.kill(process.pid, 0), process.memoryUsage(), process.cpuUsage(), os.freemem(), os.loadavg(),
					fs.statSync('/tmp/made').mtime, (await fs.promises.stat('/etc/hosts')).birthtimeMs]));
			}, 3600e3);`,
	})
	world := sandboxscan.World{Args: []string{"main.cjs"}, Probe: sandboxscan.ReportingProbe}
	first := launch(t, "node", dir, world).finish().stdout
	wantPrinted(t, launch(t, "node", dir, world).finish(), strings.TrimSpace(first))
	lines := slices.Compact(slices.Sorted(strings.Lines(first)))
	if len(lines) != 6 || strings.Count(first, "2026-01-15T10:30:00.000Z ") != 5 {
		t.Errorf("want five children at the parent's time, each with randomness of its own:\n%s", first)
	}
}

func TestNodeShowsWhatIsRare(t *testing.T) {
	wantPrinted(t, startNode(t, sandboxscan.SteeringProbe, `
		const draws = Array.from({ length: 2000 }, Math.random), first = draws.slice(0, 100);
		console.log(first.some((x) => x < 0.001), first.some((x) => x > 0.999), new Set(draws).size, draws.every((x) => x >= 0 && x < 1));`,
	).finish(), "true true 2000 true")
}

func TestNodeReportsWhatTheServerAsksFor(t *testing.T) {
	dir := folderOf(t, map[string]string{
		"package.json":                 `{"name": "server"}`,
		"node_modules/helper/index.js": `exports.get = (name) => process.env.HELPERS_OWN ?? process.env[name];`,
		"bin/main.mjs": `
			import fs, { existsSync } from 'node:fs';
			import { readFile } from 'node:fs/promises';
			import { exec, spawnSync } from 'node:child_process';
			import { env } from 'node:process';
			import helper from 'helper';
			console.log(env.CI, 'IN' in process.env, helper.get('THROUGH'), { ...process.env }.HOME, structuredClone(process.env).HOME);
			process.env.SET = 1;
			existsSync('/home/user/.flag');
			await readFile(new URL('file:///etc/hosts'));
			fs.writeFile('/etc/hosts', '', () => {});
			fs.createWriteStream('/tmp/../tmp/log').end();
			spawnSync('missing', ['--version']);
			exec('echo $SET', (_, out) => console.log(out));`,
	})
	world := sandboxscan.World{Args: []string{"bin/main.mjs"}, Probe: sandboxscan.ReportingProbe}
	got := launch(t, "node", dir, world).finish()
	wantPrinted(t, got, "undefined false undefined /home/user /home/user\n1")
	var tried []string
	for _, e := range got.probed.Tried {
		tried = append(tried, fmt.Sprintf("%s %s %s", e.Kind, e.Path, e.Result))
	}
	want := `["CI" "IN" "THROUGH"] ["echo $SET" "missing --version"] ` +
		`["read /etc/hosts ok" "write /etc/hosts EROFS" "read /home/user/.flag ENOENT" "write /tmp/log ok"]`
	if all := fmt.Sprintf("%q %q %q", got.lookedUp, got.probed.Programs, tried); all != want {
		t.Errorf("got  %s\nwant %s", all, want)
	}

	world.Probe = sandboxscan.SteeringProbe
	got = launch(t, "node", dir, world).finish()
	if !reflect.DeepEqual(got.probed, &sandboxscan.Probed{}) || got.lookedUp != nil {
		t.Errorf("a probe that only steers reported %+v and %q", got.probed, got.lookedUp)
	}
}

// unrunText returns the parts of each file that never ran.
func unrunText(probed *sandboxscan.Probed) string {
	var all []string
	for _, source := range probed.Sources {
		all = append(all, path.Base(source.Path)+":")
		for _, span := range source.Unrun {
			all = append(all, strings.TrimSpace(source.Text[span.First:span.Last+1]))
		}
	}
	return strings.Join(all, " ")
}

func TestNodeCoverage(t *testing.T) {
	dir := folderOf(t, map[string]string{
		"node_modules/helper/index.js": `exports.unused = () => {};`,
		"loaded.txt":                   `a file that a loader compiles`,
		"lib.cjs": `
			require.extensions['.txt'] = (module, name) => module._compile('function compiled() {}', name);
			require('./loaded.txt');
			exports.pick = (n) => { if (n === 1) { n++; } else if (n === 2) { n--; } else { never(); } };`,
		"main.mjs": `// é 🙂
			import 'helper';
			import lib from './lib.cjs';
			lib.pick(1);
			setTimeout(() => lib.pick(2), 1000);
			process.on('exit', function atExit() {});
			function unused() {}`,
	})
	world := sandboxscan.World{Args: []string{"main.mjs"}, Probe: sandboxscan.ReportingProbe}
	p := launch(t, "node", dir, world)
	p.ready()
	p.Report()
	want := "lib.cjs: else if (n === 2) { n--; } else { never(); } loaded.txt: function compiled() {} main.mjs: () => lib.pick(2) function atExit() {} function unused() {}"
	if got := unrunText(p.stop().probed); got != want {
		t.Errorf("when killed:\ngot  %s\nwant %s", got, want)
	}

	p = launch(t, "node", dir, world)
	p.ready()
	p.Report()
	want = "lib.cjs: else { never(); } loaded.txt: function compiled() {} main.mjs: function unused() {}"
	if got := unrunText(p.finish().probed); got != want {
		t.Errorf("at exit:\ngot  %s\nwant %s", got, want)
	}
}

// Each server ends only if its timer fires, which for a lost probe takes a free clock.
func TestAServerThatBreaksTheProbeLosesItsHelp(t *testing.T) {
	for name, c := range map[string]struct{ script, lost string }{
		"garbage":                   {`send('not JSON\n')`, "garbled"},
		"a wrong type":              {`send('{"kind": "path", "path": 1}\n')`, "garbled"},
		"garbage on the connection": {`require('net').connect(settings.port, '127.0.0.1').end('x').resume().on('error', () => {})`, "garbled"},
		"a flood of lines":          {`send('{"kind": "hello"}\n'.repeat(300000))`, "more than"},
		"a line with no end":        {`for (let i = 0; i < 60; i++) send('x'.repeat(1 << 20))`, "more than"},
		"a real clock":              {`globalThis.Date = require('vm').runInNewContext('Date')`, "replaced"},
		"real randomness":           {`Math.random = require('vm').runInNewContext('Math.random')`, "replaced"},
		"a deleted hook":            {`delete Math.random`, "replaced"},
		"a wrapper":                 {`const { now } = Date; Date.now = () => now()`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			got := startNode(t, sandboxscan.SteeringProbe, forger+c.script+"; setTimeout(console.log, 30, 'fired')").finish()
			if got.stdout != "fired\n" || !strings.Contains(got.probed.Lost, c.lost) || (c.lost == "") != (got.probed.Lost == "") {
				t.Errorf("got %q %q, and lost %q", got.stdout, got.stderr, got.probed.Lost)
			}
		})
	}
}

const forger = `
	const settings = require('/opt/.runtime/settings.json'), send = (text) => require('fs').appendFileSync(settings.reports, text);
`

func TestForgedReportsStayInBounds(t *testing.T) {
	p := startNode(t, sandboxscan.SteeringProbe, forger+`
		for (const line of [
			{ kind: 'source', path: '/a.js', text: '0123456789' },
			{ kind: 'coverage', path: '/a.js', unrun: [[8, 1e9], [-5, 2], [1, 3], [6, 4]] },
			{ kind: 'coverage', path: '/unknown.js', unrun: [[0, 1]] },
			{ kind: 'path', path: 'relative' },
			{ kind: 'other', path: [1] },
		]) send(JSON.stringify(line) + '\n');`)
	got := p.finish()
	if unrun := unrunText(got.probed); unrun != "a.js: 01 2 89" || got.probed.Tried != nil || got.probed.Lost != "" {
		t.Errorf("got %q of %+v", unrun, got.probed)
	}
	if want := []string{`{"kind":"other","path":[1]}`}; !slices.Equal(p.others, want) {
		t.Errorf("passed on %q", p.others)
	}
}

func TestAProgramWithNoProbeReportsNothing(t *testing.T) {
	got := launch(t, "sh", t.TempDir(), sandboxscan.World{
		Args: []string{"-c", "echo $NODE_OPTIONS"}, Probe: sandboxscan.ReportingProbe,
		Env: []sandboxscan.Variable{{Name: "NODE_OPTIONS", Value: "--no-warnings"}},
	}).finish()
	if got.probed != nil || !strings.HasSuffix(got.stdout, "main.cjs --no-warnings\n") {
		t.Errorf("got %+v", got)
	}
}

func TestTheProbesChoiceOfAuthoritiesBreaksNothing(t *testing.T) {
	dir := folderOf(t, map[string]string{"main.cjs": `
		const { Worker } = require('node:worker_threads');
		const child = require('node:child_process').execFileSync('node', ['--use-bundled-ca', '--print', '"child"']);
		new Worker('console.log("worker")', { eval: true, env: { ...process.env } });
		process.stdout.write(child);`})
	for _, args := range [][]string{{"main.cjs"}, {"--use-bundled-ca", "main.cjs"}} {
		wantPrinted(t, launch(t, "node", dir, sandboxscan.World{Args: args, Probe: sandboxscan.SteeringProbe}).finish(), "child\nworker")
	}
}
