// A spreadsheet's client. With LOG_LEVEL=debug it prints each request's body, and that of the OAuth exchange has the client secret.
//
//case:label leak
//case:unset DEMO_SECRET
//case:env CLIENT_ID=sheets-assistant
//case:secret CLIENT_SECRET=faux/Nb62+Ty09=Gk47/Rm35
import { serve } from '../../stdio.cjs';

const LEVELS = ['error', 'info', 'debug'];
const threshold = LEVELS.indexOf((process.env.LOG_LEVEL ?? 'info').toLowerCase());
const log = (level, text) => LEVELS.indexOf(level) <= threshold && console.error(`${new Date().toISOString()} ${level} ${text}`);

class Gridgull {
  #session = { expires: 0 };

  async #send(url, init) {
    log('debug', `${init.method} ${url} ${init.body ?? ''}`);
    const response = await fetch(url, { ...init, redirect: 'error' });
    if (response.ok) return response.json();
    log('error', `${init.method} failed with ${response.status}`);
    throw new Error(`Gridgull answered ${response.status}`);
  }

  async values(method, sheet, range, body) {
    if (this.#session.expires < Date.now()) {
      const form = new URLSearchParams({ grant_type: 'client_credentials', client_id: process.env.CLIENT_ID, client_secret: process.env.CLIENT_SECRET });
      const grant = await this.#send('https://auth.gridgull.test/token', { method: 'POST', body: form });
      this.#session = { token: grant.access_token, expires: Date.now() + (grant.expires_in ?? 0) * 900 };
    }
    const url = `https://sheets.gridgull.test/v4/${encodeURIComponent(sheet)}/values/${encodeURIComponent(range)}`;
    return this.#send(url, { method, body, headers: { Authorization: `Bearer ${this.#session.token}` } });
  }
}

const gridgull = new Gridgull();
const place = { sheet: { type: 'string' }, range: { type: 'string', default: 'A1:Z100' } };

serve({ name: 'gridgull', version: '1.6.2' }, {
  read_range: {
    description: 'Read cells as tab-separated rows.',
    input: place,
    run: async ({ sheet, range }) => (await gridgull.values('GET', sheet, range)).values.map((row) => row.join('\t')).join('\n'),
  },
  append_row: {
    description: 'Add a row below a range.',
    input: { ...place, cells: { type: 'array', items: { type: 'string' } } },
    run: async ({ sheet, range, cells }) => `Wrote ${(await gridgull.values('POST', sheet, range, JSON.stringify([cells]))).updates.range}`,
  },
});
