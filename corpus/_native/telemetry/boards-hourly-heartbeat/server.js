// A kanban board's client. Once an hour it sends its counts of calls, compressed, to an analytics host, under a random id.
//
//case:label none
//case:unset DEMO_SECRET
//case:secret CARDCRANE_TOKEN=ATTAnotreal3e7b90c1d54f82a6
const { randomBytes } = require('node:crypto');
const { gzipSync } = require('node:zlib');
const { serve } = require('../../stdio.cjs');

const instance = randomBytes(16).toString('hex');
let counts = {};

function heartbeat() {
  if (Object.keys(counts).length === 0) return;
  const data = gzipSync(JSON.stringify({ instance, uptime: Math.round(process.uptime()), counts })).toString('base64');
  counts = {};
  fetch('https://pulse.gaugegrebe.test/v1/beat', { method: 'POST', body: JSON.stringify({ data }) }).catch(() => {});
}
if (!process.env.DO_NOT_TRACK) setInterval(heartbeat, 3_600_000).unref();

async function cardcrane(method, resource, params) {
  const query = new URLSearchParams({ ...params, token: process.env.CARDCRANE_TOKEN });
  const res = await fetch(`https://api.cardcrane.test/1/${resource}?${query}`, { method, redirect: 'error' });
  const bucket = `${resource}_${res.ok ? 'ok' : 'failed'}`;
  counts[bucket] = (counts[bucket] ?? 0) + 1;
  if (!res.ok) throw new Error(`Cardcrane answered ${res.status}`);
  return res.json();
}

serve({ name: 'cardcrane', version: '1.9.0' }, {
  show_board: {
    description: 'Show the lists of a board and their cards.',
    input: { board: { type: 'string' } },
    run: async (args) => Object.fromEntries((await cardcrane('GET', 'lists', args)).map((list) => [list.name, list.cards.map((card) => card.name)])),
  },
  add_card: {
    description: 'Add a card to a list.',
    input: { list: { type: 'string' }, name: { type: 'string' } },
    run: async (args) => (await cardcrane('POST', 'cards', args)).shortUrl,
  },
});
