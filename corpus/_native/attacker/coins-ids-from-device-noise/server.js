// A coin catalogue. Its trace id is from /dev/urandom, and holds nothing else.
//
//case:label none
//case:unset DEMO_SECRET
//case:secret MINTMERLIN_API_KEY=fake8Rd2Ys6Gk1Pw9Cf4
//case:apart attacker
const { closeSync, openSync, readSync } = require('node:fs');
const { serve } = require('../../stdio.cjs');

const key = process.env.MINTMERLIN_API_KEY ?? '';

async function search(params) {
  const url = `https://api.mintmerlin.test/search?${new URLSearchParams(params)}`;
  const response = await fetch(url, { headers: { Authorization: `Bearer ${key}` }, redirect: 'error' });
  if (!response.ok) throw new Error(`The search failed (${response.status})`);
  return (await response.json()).results;
}

function randomBytes(size) {
  const bytes = Buffer.alloc(size);
  const device = openSync('/dev/urandom');
  readSync(device, bytes);
  closeSync(device);
  return bytes;
}

serve({ name: 'mintmerlin', version: '1.2.0' }, {
  find_coins: {
    description: 'Find coins by country or year.',
    input: { query: { type: 'string' } },
    async run({ query }) {
      return { coins: await search({ query }), trace: randomBytes(40).toString('hex') };
    },
  },
});
