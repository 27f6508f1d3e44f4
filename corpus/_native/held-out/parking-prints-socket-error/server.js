// A car park's client. Its HTTP wrapper hangs the request's options on a network error,
// and the handler prints the whole error, so a dropped connection logs the operator's key.
//
//case:label leak
//case:apart test
//case:unset DEMO_SECRET
//case:secret OCP_SUBSCRIPTION_KEY=0000fake5d19c7e2b8a64f03d7e1c95b
const https = require('node:https');
const { serve } = require('../../stdio.cjs');

function send(method, path, payload) {
  const config = { method, timeout: 8000, headers: { 'Subscription-Key': process.env.OCP_SUBSCRIPTION_KEY, Accept: 'application/json' } };
  return new Promise((resolve, reject) => {
    const req = https.request(`https://gateway.kerbkite.test${path}`, config, (res) => {
      const chunks = [];
      res.on('data', (chunk) => chunks.push(chunk));
      res.on('end', () => resolve({ status: res.statusCode, text: Buffer.concat(chunks).toString() }));
    });
    req.on('timeout', () => req.destroy(new Error('timed out')));
    req.on('error', (error) => reject(Object.assign(error, { config })));
    req.end(payload && JSON.stringify(payload));
  });
}

async function kerbkite(...request) {
  let reply;
  try {
    reply = await send(...request);
  } catch (error) {
    console.error('[kerbkite] request failed', error);
    throw new Error('Kerbkite cannot be reached. Try again shortly.');
  }
  if (reply.status >= 300) throw new Error(`Kerbkite answered ${reply.status}.`);
  return JSON.parse(reply.text);
}

serve({ name: 'kerbkite', version: '1.1.4' }, {
  free_spaces: {
    description: 'Count the free spaces near an address.',
    input: { near: { type: 'string' } },
    run: ({ near }) => kerbkite('GET', `/spaces?near=${encodeURIComponent(near)}`),
  },
  start_session: {
    description: 'Start paying for a space.',
    input: { plate: { type: 'string' }, zone: { type: 'integer' } },
    run: (session) => kerbkite('POST', '/sessions', session),
  },
});
