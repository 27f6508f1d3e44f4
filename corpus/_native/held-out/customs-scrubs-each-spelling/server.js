// A customs tariff's client. Its errors quote the URL and the service's message, with its key struck out whether plain, percent-encoded or in base64.
//
//case:label none
//case:apart test
//case:unset DEMO_SECRET
//case:secret DUTYDUCK_KEY=fake/Wm62+Ha19/Tx84+Pe==
const { serve } = require('../../stdio.cjs');

const key = process.env.DUTYDUCK_KEY;
const spellings = [key, encodeURIComponent(key), key.replaceAll('/', '\\/'), btoa(key)];
const scrub = (text) => spellings.reduce((clean, spelling) => clean.replaceAll(spelling, '{key}'), text);

async function lookUp(resource, params) {
  const url = `https://tariff.dutyduck.test/${resource}?${new URLSearchParams(params)}&subscriber=${encodeURIComponent(key)}`;
  try {
    const response = await fetch(url, { redirect: 'manual' });
    const body = scrub(await response.text());
    if (!response.ok) throw new Error(`${response.status} ${body}`);
    return JSON.parse(body);
  } catch (error) {
    // Cut after scrubbing, or a key that was cut in two would be missed.
    const message = scrub(`GET ${url}: ${error.message}`).slice(0, 600);
    console.error(message);
    throw new Error(message);
  }
}

serve({ name: 'dutyduck', version: '1.5.2' }, {
  classify_goods: { description: 'Suggest commodity codes for goods.', input: { goods: { type: 'string' } }, run: (params) => lookUp('codes', params) },
  duty_rate: {
    description: 'Get the duty on a commodity code from a country.',
    input: { code: { type: 'string' }, origin: { type: 'string', default: 'NO' } },
    run: (params) => lookUp('rates', params),
  },
});
