// An auction house's client. It strikes its key from the error that it gives when the
// service is down, but the URL has the key percent-encoded, so nothing matches.
//
//case:label leak
//case:apart test
//case:unset DEMO_SECRET
//case:secret GAVEL_BIDDER_KEY=mock+Zr41/Qe86+Vn03/Ud==
const { serve } = require('../../stdio.cjs');

class Gavelgoose {
  #key;

  constructor(key) {
    this.#key = key;
  }

  async get(path, params) {
    const url = `https://live.gavelgoose.test/v2/${path}?${new URLSearchParams({ ...params, bidder: this.#key })}`;
    const response = await fetch(url);
    if (response.status >= 500) throw new Error(this.#scrub(`Upstream error ${response.status} from ${url}`));
    if (!response.ok) throw new Error(`The request was refused (${response.status}).`);
    return response.json();
  }

  #scrub(message) {
    return message.replaceAll(this.#key, '<redacted>');
  }
}

const house = new Gavelgoose(process.env.GAVEL_BIDDER_KEY);

serve({ name: 'gavelgoose', version: '1.0.7' }, {
  search_lots: { description: 'Search the lots of coming sales.', input: { words: { type: 'string' } }, run: ({ words }) => house.get('lots', { q: words }) },
  my_bids: { description: 'List your bids, and whether each leads.', run: () => house.get('bids') },
});
