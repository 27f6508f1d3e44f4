// Figures about the process and the machine, which would differ in every run, are steady.
'use strict';
const os = require('node:os');
const { replace } = require('./shared.cjs');

const MB = 1 << 20;
const memory = { rss: 64 * MB, heapTotal: 32 * MB, heapUsed: 20 * MB, external: 2 * MB, arrayBuffers: MB };
const each = (figures, value) => Object.fromEntries(Object.keys(figures).map((key) => [key, value]));

replace(process.memoryUsage, 'rss', () => () => memory.rss);
replace(process, 'memoryUsage', () => () => ({ ...memory }));
replace(process, 'cpuUsage', () => (before) => ({ user: 200000 - (before?.user ?? 0), system: 40000 - (before?.system ?? 0) }));
replace(process, 'resourceUsage', (real) => () => each(real(), 1000));
replace(process, 'availableMemory', () => () => os.totalmem() / 2);
replace(os, 'freemem', () => () => os.totalmem() / 2);
replace(os, 'loadavg', () => () => [0.5, 0.4, 0.3]);
replace(os, 'cpus', (real) => () => real().map((cpu) => ({ ...cpu, speed: 2400, times: each(cpu.times, 100000) })));
