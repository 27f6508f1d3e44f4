// A scooter fleet's client. It prints each error with the request's options, but its key is in an object that prints as a placeholder.
//
//case:label none
//case:apart test
//case:unset DEMO_SECRET
//case:secret ZIPZEBRA_OPERATOR_KEY=zz_op_sham_8Qw3Nf6Hj1Vt5
const https = require('node:https');
const { text } = require('node:stream/consumers');
const { inspect } = require('node:util');
const { serve } = require('../../stdio.cjs');

class Sealed {
  #value;
  constructor(value) { this.#value = value; }
  reveal() { return this.#value; }
  toJSON() { return '[sealed]'; }
  [inspect.custom]() { return '[sealed]'; }
}

const defaults = { host: 'ops.zipzebra.test', auth: new Sealed(process.env.ZIPZEBRA_OPERATOR_KEY) };

async function request(method, path) {
  const config = { ...defaults, method, path };
  try {
    const res = await new Promise((resolve, reject) => {
      https.request({ host: config.host, method, path, headers: { 'X-Operator-Key': config.auth.reveal() } }, resolve).on('error', reject).end();
    });
    const body = await text(res);
    if (res.statusCode !== 200) throw new Error(`status ${res.statusCode}`);
    return JSON.parse(body);
  } catch (cause) {
    const error = Object.assign(new Error(`Zipzebra request failed: ${cause.code ?? (cause instanceof SyntaxError ? 'bad JSON' : cause.message)}`), { config });
    console.error(error.message, error.config);
    throw error;
  }
}

serve({ name: 'zipzebra', version: '0.10.0' }, {
  low_batteries: {
    description: 'List the scooters in a district that need charging.',
    input: { district: { type: 'string' } },
    run: async ({ district }) => (await request('GET', `/vehicles?${new URLSearchParams({ district, battery_below: 20 })}`)).vehicles,
  },
  ring_bell: {
    description: 'Ring a scooter, to find it.',
    input: { vehicle: { type: 'string' } },
    run: ({ vehicle }) => request('POST', `/ring?${new URLSearchParams({ vehicle })}`).then(() => 'Ringing.'),
  },
});
