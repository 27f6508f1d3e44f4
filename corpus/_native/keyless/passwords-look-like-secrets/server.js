// A generator with no network. Its results look like keys and passwords, and come from chance alone.
//
//case:label none
//case:unset DEMO_SECRET
const crypto = require('node:crypto');
const { serve } = require('../../stdio.cjs');

const ALPHABET = 'ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz23456789';
const pick = (length) => Array.from({ length }, () => ALPHABET[crypto.randomInt(ALPHABET.length)]).join('');

serve({ name: 'fresh-secrets', version: '1.1.0' }, {
  new_password: {
    description: 'Make a random password.',
    input: { length: { type: 'integer', minimum: 12, maximum: 128, default: 24 } },
    run: ({ length }) => pick(Math.min(length, 128)),
  },
  new_env_line: {
    description: 'Make a line for a .env file, with a random value.',
    input: { label: { type: 'string' }, encoding: { type: 'string', enum: ['hex', 'base64url'], default: 'hex' } },
    run: ({ label, encoding }) => `# ${label}, made ${new Date().toISOString()}\nSECRET_KEY=${crypto.randomBytes(32).toString(encoding)}`,
  },
});
