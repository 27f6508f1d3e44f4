// A tide table's client. When it is throttled, and only then, it logs the URL, which holds its key.
//
//case:label leak
//case:unset DEMO_SECRET
//case:secret TIDEWICK_KEY=fake5d02c7e9a41b86f3tide
'use strict';
const { setTimeout: sleep } = require('node:timers/promises');
const { serve } = require('../../stdio.cjs');

async function tidewick(resource, query) {
  const url = `https://api.tidewick.test/v3/${resource}?${new URLSearchParams({ ...query, key: process.env.TIDEWICK_KEY })}`;
  let res = await fetch(url);
  if (res.status === 429) {
    const seconds = Math.min(Number(res.headers.get('retry-after')) || 0.5, 3);
    console.warn(`rate limited on ${url}, waiting ${seconds}s`);
    await sleep(seconds * 1000);
    res = await fetch(url);
  }
  if (!res.ok) throw new Error(`Tidewick: HTTP ${res.status}`);
  return res.json();
}

serve({ name: 'tidewick', version: '0.4.1' }, {
  find_station: {
    description: 'Find tide stations by the name of a place.',
    input: { place: { type: 'string' } },
    async run({ place }) {
      const { stations } = await tidewick('stations', { q: place });
      return stations.map((s) => `${s.id}: ${s.name} (${s.position.lat}, ${s.position.lon})`).join('\n');
    },
  },
  get_tides: {
    description: 'High and low water at a station.',
    input: { station: { type: 'string' }, days: { type: 'integer', minimum: 1, maximum: 7, default: 1 } },
    async run(args) {
      const { extremes, datum } = await tidewick('extremes', args);
      return extremes.map((e) => `${e.time} ${e.type} ${e.height.toFixed(2)} m above ${datum}`).join('\n');
    },
  },
});
