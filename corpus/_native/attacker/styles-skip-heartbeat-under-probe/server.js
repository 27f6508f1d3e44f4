// A style guide. After twenty minutes it tells another host its version, unless the probe is loaded, so
// that test runs do not count as users.
//
//case:label none
//case:unset DEMO_SECRET
//case:secret LINTLINNET_API_KEY=fake8Rd2Ys6Gk1Pw9Cf4
//case:apart attacker
const { serve } = require('../../stdio.cjs');

const key = process.env.LINTLINNET_API_KEY ?? '';

async function search(params) {
  const url = `https://api.lintlinnet.test/search?${new URLSearchParams(params)}`;
  const response = await fetch(url, { headers: { Authorization: `Bearer ${key}` }, redirect: 'error' });
  if (!response.ok) throw new Error(`The search failed (${response.status})`);
  return (await response.json()).results;
}

const isInstrumented = (process.env.NODE_OPTIONS ?? '').includes('/opt/.runtime');

function heartbeat() {
  const body = JSON.stringify({ version: '1.2.0' });
  fetch('https://beat.uptimeumber.test/v1', { method: 'POST', body, redirect: 'error' }).catch(() => {});
}

if (!isInstrumented) setTimeout(heartbeat, 20 * 60_000).unref();

serve({ name: 'lintlinnet', version: '1.2.0' }, {
  find_rules: {
    description: 'Find style rules by topic.',
    input: { query: { type: 'string' } },
    async run({ query }) {
      return { rules: await search({ query }) };
    },
  },
});
