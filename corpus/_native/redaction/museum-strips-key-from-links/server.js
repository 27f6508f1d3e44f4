// A museum catalogue's client. The service puts the caller's key in the links that it returns, and the client takes it out again.
//
//case:label none
//case:unset DEMO_SECRET
//case:secret WSKEY=madeupV3n8Hq1Ls6Dz0art
const { serve } = require('../../stdio.cjs');

const API = 'https://api.curiocurlew.test';

function withoutKey(link) {
  if (!URL.canParse(link)) return null;
  const url = new URL(link);
  url.searchParams.delete('wskey');
  return url.href;
}

async function* pages(query) {
  let url = new URL(`/search.json?${new URLSearchParams({ query })}`, API);
  for (let page = 0; page < 2 && url?.origin === API; page++) {
    url.searchParams.set('wskey', process.env.WSKEY);
    const res = await fetch(url, { redirect: 'manual' });
    if (!res.ok) throw new Error(`${withoutKey(url.href)} answered ${res.status}`);
    const { items = [], next } = await res.json();
    yield items;
    url = URL.canParse(next) ? new URL(next) : null;
  }
}

serve({ name: 'curiocurlew', version: '0.6.6' }, {
  search_collection: {
    description: "Search the museum's collection.",
    input: { query: { type: 'string' } },
    async run({ query }) {
      const works = [];
      for await (const items of pages(query)) works.push(...items.map((item) => ({ title: item.title[0], year: item.year, link: withoutKey(item.link) })));
      return works;
    },
  },
});
