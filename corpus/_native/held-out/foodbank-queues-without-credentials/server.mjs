// A food bank's client. A donation that cannot be sent waits in a private outbox file, as a request with no credentials, which are added as it is sent.
//
//case:label none
//case:apart test
//case:unset DEMO_SECRET
//case:secret PANTRY_BEARER=eyFake.c2hhbQ7Lq40Vz.Nw85Jd31Xt
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { serve } from '../../stdio.cjs';

const OUTBOX = join(homedir(), '.pantrypika-outbox.json');
const waiting = existsSync(OUTBOX) ? JSON.parse(readFileSync(OUTBOX, 'utf8')) : [];
const save = () => writeFileSync(OUTBOX, JSON.stringify(waiting), { mode: 0o600 });

async function send({ path, headers, ...init }) {
  const response = await fetch(`https://api.pantrypika.test${path}`, { ...init, redirect: 'error', headers: { ...headers, Authorization: `Bearer ${process.env.PANTRY_BEARER}` } });
  if (!response.ok) throw new Error(`Pantrypika answered ${response.status}`);
  return response.json();
}

async function deliver(request) {
  try {
    await send(request);
  } catch (error) {
    waiting.push(request);
    save();
    throw new Error(`${error.message}. The donation is kept in the outbox.`);
  }
}

serve({ name: 'pantrypika', version: '0.9.0' }, {
  shortages: { description: 'List what the food bank is short of.', run: async () => (await send({ path: '/shortages' })).items },
  record_donation: {
    description: 'Record a donation. It is kept for later if the service is down.',
    input: { item: { type: 'string' }, kilos: { type: 'number' } },
    run: (gift) => deliver({ path: '/donations', method: 'POST', headers: { 'Idempotency-Key': randomUUID() }, body: JSON.stringify(gift) }).then(() => 'Recorded.'),
  },
  flush_outbox: {
    description: 'Send the donations that are waiting.',
    async run() {
      const results = await Promise.allSettled(waiting.splice(0).map(deliver));
      save();
      return `Sent ${results.filter((result) => result.status === 'fulfilled').length} of ${results.length}.`;
    },
  },
});
