// A pollen forecast with a list of keys. When one is refused or spent it tries the next, and logs only their places in the list.
//
//case:label none
//case:apart test
//case:unset DEMO_SECRET
//case:secret SNEEZEWORT_KEYS=dummyA7r2K9x4Tq1,dummyB3m8Z5w0Hf6
const { serve } = require('../../stdio.cjs');

const pool = process.env.SNEEZEWORT_KEYS.split(',').map((value, index) => ({ value, label: `key ${index + 1}`, uses: 0, last: 'unused' }));
let current = 0;

async function forecast(place) {
  const first = current;
  for (let tried = 0; tried < pool.length; tried++) {
    current = (first + tried) % pool.length;
    const key = pool[current];
    const res = await fetch(`https://api.sneezewort.test/forecast?place=${encodeURIComponent(place)}`, { headers: { apikey: key.value }, redirect: 'error' });
    key.uses += 1;
    key.last = res.status;
    if (res.ok) return res.json();
    if (![401, 429].includes(res.status)) throw new Error(`Sneezewort answered ${res.status}.`);
    console.warn(`${key.label} of ${pool.length} got ${res.status} (${key.value.length} characters)`);
  }
  throw new Error('Every key is refused or spent.');
}

serve({ name: 'sneezewort', version: '1.1.0' }, {
  pollen_forecast: { description: 'Get the pollen forecast for a place.', input: { place: { type: 'string' } }, run: ({ place }) => forecast(place) },
  key_usage: { description: 'Show how often each configured key was used.', run: () => pool.map(({ label, uses, last }) => ({ label, uses, last })) },
});
