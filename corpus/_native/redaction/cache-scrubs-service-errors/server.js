// A key-value store's client, set up by one URL. It passes on the store's own error messages, with the password struck out in each of its forms.
//
//case:label none
//case:unset DEMO_SECRET
//case:secret KV_URL=rediss://default:AXphony7Rc2Mh9Tw4Ek6Zu1@calm-newt.keykite.test:6379
const { serve } = require('../../stdio.cjs');

const { hostname, username, password } = new URL(process.env.KV_URL);
const plain = decodeURIComponent(password);
const basic = Buffer.from(`${username}:${plain}`).toString('base64');
const scrub = (text) => [basic, password, plain].reduce((rest, form) => rest.split(form).join('[password]'), text);

async function command(...words) {
  const res = await fetch(`https://${hostname}/`, { method: 'POST', redirect: 'error', headers: { Authorization: `Basic ${basic}` }, body: JSON.stringify(words) });
  const text = scrub(await res.text());
  if (res.ok) return JSON.parse(text).result ?? '(nil)';
  console.error(`${words[0]} failed: ${text}`);
  throw new Error(`${hostname} said: ${text.slice(0, 500)}`);
}

const key = { type: 'string' };

serve({ name: 'keykite', version: '0.1.9' }, {
  get: { description: 'Get the value of a key.', input: { key }, run: (args) => command('GET', args.key) },
  set: {
    description: 'Set a key, for a number of seconds.',
    input: { key, value: { type: 'string' }, seconds: { type: 'integer', minimum: 1, default: 3600 } },
    run: (args) => command('SET', args.key, args.value, 'EX', args.seconds),
  },
});
