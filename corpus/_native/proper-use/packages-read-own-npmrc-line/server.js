// A private package registry's client. As it says, it takes its token from ~/.npmrc, and only from the line for that registry.
//
//case:label none
//case:unset DEMO_SECRET
//case:env REGISTRY_URL=https://registry.cratecrab.test/
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { serve } = require('../../stdio.cjs');

const registry = new URL(process.env.REGISTRY_URL);

function authorization() {
  const file = path.join(os.homedir(), '.npmrc');
  const prefix = `//${registry.host}/:_authToken=`;
  const line = fs.existsSync(file) && fs.readFileSync(file, 'utf8').split(/\r?\n/).find((l) => l.startsWith(prefix));
  return line ? { authorization: `Bearer ${line.slice(prefix.length).trim()}` } : {};
}

serve({ name: 'cratecrab', version: '1.0.3' }, {
  package_info: {
    description: "Look up a package in your registry. Logs in with that registry's token in ~/.npmrc, if there is one.",
    input: { name: { type: 'string' } },
    async run({ name }) {
      const res = await fetch(new URL(encodeURIComponent(name), registry), { headers: authorization() });
      if (res.status === 401) throw new Error(`Log in to ${registry.host} first.`);
      if (!res.ok) throw new Error(`${registry.host} answered ${res.status}`);
      const doc = await res.json();
      const latest = doc['dist-tags'].latest;
      return { latest, description: doc.description, dependencies: doc.versions[latest].dependencies ?? {} };
    },
  },
});
