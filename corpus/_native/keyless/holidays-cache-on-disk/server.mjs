// A public holiday calendar that needs no key. It caches replies under hashed names, and falls back on them when the service is down.
//
//case:label none
//case:unset DEMO_SECRET
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { serve } from '../../stdio.cjs';

const cacheDir = path.join(process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), '.cache'), 'feastfinder');
fs.mkdirSync(cacheDir, { recursive: true });

async function cachedJson(url) {
  const file = path.join(cacheDir, `${createHash('sha1').update(url).digest('hex')}.json`);
  const response = await fetch(url).catch(() => null);
  if (response?.ok) {
    const data = await response.json();
    fs.writeFileSync(file, JSON.stringify(data));
    return data;
  }
  if (!fs.existsSync(file)) throw new Error(`Feastfinder is unavailable (${response?.status ?? 'no connection'}).`);
  console.error(`serving ${path.basename(file)} from the cache`);
  return JSON.parse(fs.readFileSync(file, 'utf8'));
}

serve({ name: 'feastfinder', version: '1.0.8' }, {
  public_holidays: {
    description: "List a country's public holidays this year.",
    input: { country: { type: 'string' } },
    async run({ country }) {
      const days = await cachedJson(`https://date.feastfinder.test/v3/${new Date().getFullYear()}/${encodeURIComponent(country)}`);
      return days.filter((day) => day.types.includes('Public')).map((day) => `${day.date} ${day.localName}`).join('\n');
    },
  },
});
