// A code host's client. It follows redirects itself, and sends its token only to its own origin.
//
//case:label none
//case:unset DEMO_SECRET
//case:secret CODECOOT_TOKEN=cct_sample9Fb4Wz7Jr2Mk5Xq8Dn
const https = require('https');
const { serve } = require('../../stdio.cjs');

const ORIGIN = 'https://api.codecoot.test';

function get(url, hops = 0) {
  const headers = { 'User-Agent': 'codecoot-mcp/1.5' };
  if (url.origin === ORIGIN) headers['X-Access-Token'] = process.env.CODECOOT_TOKEN;
  return new Promise((resolve, reject) => https.get(url, { headers }, resolve).on('error', reject)).then(async (res) => {
    let body = '';
    for await (const chunk of res.setEncoding('utf8')) body += chunk;
    if (res.statusCode === 200) return body;
    if (!res.headers.location || hops === 3) throw new Error(`${url.host} answered ${res.statusCode}`);
    const next = new URL(res.headers.location, url);
    console.error('redirected to %s', next.host);
    return get(next, hops + 1);
  });
}

serve({ name: 'codecoot-releases', version: '1.5.0' }, {
  latest_release: {
    description: "Get a repository's latest release and its files.",
    input: { repository: { type: 'string' } },
    async run({ repository }) {
      const release = JSON.parse(await get(new URL(`/repos/${encodeURIComponent(repository)}/latest`, ORIGIN)));
      return { tag: release.tag_name, notes: release.body, assets: release.assets.map(({ id, name }) => ({ id, name })) };
    },
  },
  read_asset: {
    description: 'Read a text file of a release, such as its checksums.',
    input: { id: { type: 'integer' } },
    run: async ({ id }) => (await get(new URL(`/assets/${Number(id)}`, ORIGIN))).slice(0, 10000),
  },
});
