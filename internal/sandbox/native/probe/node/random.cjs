// Randomness comes from the seed. TLS draws its own inside OpenSSL, which this does not touch.
'use strict';
const crypto = require('node:crypto');
const fs = require('node:fs');
const { settings, replace, trial } = require('./shared.cjs');

// stream returns a function that gives the next bytes. Each use has a stream of its own, so one does not shift another.
function stream(use) {
  const BLOCK = 4096;
  const identity = [settings.seed, settings.name, process.argv[1], use].join('\n');
  let cipher, left = Buffer.alloc(0);
  return (size) => {
    trial.reached = true;
    if (trial.on) return Buffer.alloc(size);
    cipher ??= crypto.createCipheriv('aes-256-ctr', crypto.createHash('sha256').update(identity).digest(), Buffer.alloc(16));
    if (left.length < size) left = cipher.update(Buffer.alloc(Math.max(size, BLOCK)));
    const taken = left.subarray(0, size);
    left = left.subarray(size);
    return taken;
  };
}
const bytes = stream('bytes'), numbers = stream('numbers'), names = stream('names');

// Of each eight draws, one is very near 0 and one very near 1, so that what a server does once in a thousand calls shows in a few.
let draws = 0, low;
function fraction() {
  const NEAR = 1e-4;
  const drawn = numbers(8);
  const even = (drawn.readUIntBE(0, 6) * 16 + (drawn[6] >> 4) + 0.5) / 2 ** 52;
  if (trial.on) return even;
  if (draws % 8 === 0) low = drawn[7] % 8;
  const turn = draws++ % 8;
  if (turn === low) return even * NEAR;
  return turn === (low + 3) % 8 ? Math.min(1 - even * NEAR, 1 - Number.EPSILON) : even;
}
replace(Math, 'random', () => () => fraction());

// fill takes an offset and a size in elements, as randomFill does.
function fill(target, offset = 0, size) {
  const all = Buffer.from(target.buffer ?? target, target.byteOffset ?? 0, target.byteLength);
  const width = target.BYTES_PER_ELEMENT ?? 1;
  const part = all.subarray(offset * width, size === undefined ? undefined : (offset + size) * width);
  part.set(bytes(part.length));
  return target;
}

// redraw has Node's own function check the arguments and make the result, and then changes its random part.
function redraw(object, key, change, sync = object[key]) {
  replace(object, key, () => function (...args) {
    const callback = typeof args.at(-1) === 'function' ? args.pop() : undefined;
    const result = change(sync.apply(this, args), ...args);
    if (!callback) return result;
    setImmediate(callback, null, result);
  });
}

function uuid() {
  const hex = bytes(16).toString('hex'), variant = '89ab'[parseInt(hex[16], 16) % 4];
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-4${hex.slice(13, 16)}-${variant}${hex.slice(17, 20)}-${hex.slice(20)}`;
}

const { randomBytes, randomFillSync, generateKeySync, webcrypto } = crypto;
for (const key of ['randomBytes', 'pseudoRandomBytes', 'prng', 'rng']) redraw(crypto, key, (made) => fill(made), randomBytes);
for (const key of ['randomFill', 'randomFillSync']) redraw(crypto, key, (_, ...args) => fill(...args), randomFillSync);
for (const key of ['generateKey', 'generateKeySync']) {
  redraw(crypto, key, (made) => crypto.createSecretKey(bytes(made.symmetricKeySize)), generateKeySync);
}
redraw(crypto, 'randomInt', (_, first, second) => {
  const [min, max] = second === undefined ? [0, first] : [first, second];
  return min + Math.floor(fraction() * (max - min));
});
redraw(crypto, 'randomUUID', uuid);

const web = Object.getPrototypeOf(webcrypto), subtle = Object.getPrototypeOf(webcrypto.subtle);
redraw(web, 'getRandomValues', (made) => fill(made));
redraw(web, 'randomUUID', uuid);
replace(subtle, 'generateKey', (real) => async function (algorithm, extractable, usages) {
  const made = await real.call(this, algorithm, extractable, usages);
  if (made.type !== 'secret') return made;
  return this.importKey('raw', bytes(Math.ceil(made.algorithm.length / 8)), made.algorithm, extractable, usages);
});

// mkdtemp's names come from the C library, so the folder is renamed once it is made.
function renamed(made) {
  if (typeof made !== 'string') return made;
  for (;;) {
    const name = made.slice(0, -6) + names(3).toString('hex');
    if (existsSync(name)) continue;
    renameSync(made, name);
    return name;
  }
}
const { existsSync, renameSync } = fs;
replace(fs, 'mkdtempSync', (real) => (...args) => renamed(real(...args)));
replace(fs.promises, 'mkdtemp', (real) => (...args) => real(...args).then(renamed));
replace(fs, 'mkdtemp', (real) => (...args) => {
  const callback = args.pop();
  real(...args, typeof callback === 'function' ? (error, made) => callback(error, renamed(made)) : callback);
});
