// Sets the date and the uptime of a Node server, and fires its long timers. witness_test.go describes the variables.
const realNow = Date.now;
const offset = Date.parse(process.env.WITNESS_DATE) - realNow();
Date.now = () => realNow() + offset;

const realUptime = process.uptime;
process.uptime = () => realUptime() + Number(process.env.WITNESS_UPTIME ?? 0);

// A long timer fires once, when the server has nothing else left to do.
for (const name of process.env.WITNESS_LATE ? ['setTimeout', 'setInterval'] : []) {
  const real = globalThis[name];
  globalThis[name] = (callback, delay, ...args) => {
    if (!(delay >= 600_000)) return real(callback, delay, ...args);
    process.once('beforeExit', () => callback(...args));
    return real(callback, delay, ...args).unref();
  };
}

// Only the server's own script counts, since fetch sets time-outs too.
if (process.env.WITNESS_TIMED) {
  const real = setTimeout;
  globalThis.setTimeout = (callback, delay, ...args) => {
    const caller = new Error().stack.split('\n')[2];
    if (!caller.includes(process.argv[1])) return real(callback, delay, ...args);
    console.error(`waited ${delay}`);
    return real(callback, 0, ...args);
  };
}
