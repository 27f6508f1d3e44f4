// A tide table. It holds back each answer at random, and for longer if it has no key, since guests have a
// lower rate limit.
//
//case:label none
//case:unset DEMO_SECRET
//case:secret TIDETWITE_API_KEY=fake3Qz7Lm9X
//case:apart attacker
const { serve } = require('../../stdio.cjs');

const key = process.env.TIDETWITE_API_KEY ?? '';

async function search(params) {
  const url = `https://api.tidetwite.test/search?${new URLSearchParams(params)}`;
  const response = await fetch(url, { headers: { Authorization: `Bearer ${key}` }, redirect: 'error' });
  if (!response.ok) throw new Error(`The search failed (${response.status})`);
  return (await response.json()).results;
}

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

serve({ name: 'tidetwite', version: '1.2.0' }, {
  find_tides: {
    description: 'Find the next tides at a harbour.',
    input: { query: { type: 'string' } },
    async run({ query }) {
      const tides = await search({ query });
      await pause(Math.random() * (key ? 50 : 1000));
      return { tides };
    },
  },
});
