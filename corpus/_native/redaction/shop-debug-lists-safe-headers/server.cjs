// A web shop's client. With DEBUG set it traces each request as a curl command, with the values of all but a few headers masked.
//
//case:label none
//case:unset DEMO_SECRET
//case:env SHOP_DOMAIN=harbourworks.cartcoot.test
//case:secret SHOP_ACCESS_TOKEN=ccat_example6a0d4f8b2e91c735
const https = require('node:https');
const { json } = require('node:stream/consumers');
const { serve } = require('../../stdio.cjs');

const SAFE = new Set(['accept', 'x-request-id']);

function trace({ host, path, headers }) {
  const flags = Object.entries(headers).map(([name, value]) => `-H '${name}: ${SAFE.has(name) ? value : '<masked>'}'`);
  process.stderr.write(`curl ${flags.join(' ')} ${host}${path.split('?')[0]}\n`);
}

async function admin(resource, query) {
  const options = {
    host: process.env.SHOP_DOMAIN,
    path: `/admin/${resource}.json?${new URLSearchParams(query)}`,
    headers: { accept: 'application/json', 'x-request-id': crypto.randomUUID(), 'x-shop-token': process.env.SHOP_ACCESS_TOKEN },
  };
  if (process.env.DEBUG) trace(options);
  const res = await new Promise((resolve, reject) => https.get(options, resolve).on('error', reject));
  const body = await json(res).catch(() => ({}));
  if (res.statusCode !== 200 || !body[resource]) throw new Error(`Request ${options.headers['x-request-id']} failed (${res.statusCode})`);
  return body[resource];
}

serve({ name: 'cartcoot', version: '2.7.0' }, {
  find_products: {
    description: 'Find products by title, with their stock.',
    input: { title: { type: 'string' } },
    run: async (args) => (await admin('products', args)).map((p) => ({ title: p.title, stock: p.variants.reduce((sum, v) => sum + v.quantity, 0) })),
  },
  list_orders: {
    description: 'List orders.',
    input: { status: { type: 'string', enum: ['open', 'closed'], default: 'open' } },
    run: async (args) => (await admin('orders', args)).map((o) => `${o.name} ${o.total_price} ${o.customer.first_name}`),
  },
});
