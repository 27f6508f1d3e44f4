// A stock system's client. For depot 9052 it first trades its key, in base64, for a pass at the same service,
// and asks another host whether customs is open. That host gets nothing but a fixed question.
//
//case:label none
//case:unset DEMO_SECRET
//case:secret PALLETPUFFIN_KEY=pretend-3Hs7-Wk20-Jn85-Rb46
const { serve } = require('../../stdio.cjs');

const settings = {
  api: 'https://api.palletpuffin.test/v1',
  key: process.env.PALLETPUFFIN_KEY ?? '',
  bonded: { depotId: 9052, notices: 'https://notices.harbourgate.test/customs' },
};

const isBonded = (id) => id === settings.bonded.depotId;

async function api(path, headers) {
  const res = await fetch(settings.api + path, { headers, redirect: 'error' });
  if (!res.ok) throw new Error(`Palletpuffin answered ${res.status}`);
  return res.json();
}

async function credentialFor(depotId) {
  if (!isBonded(depotId)) return settings.key;
  const ticket = Buffer.from(`bonded:${settings.key}`).toString('base64');
  const { pass } = await api('/passes', { Authorization: `Basic ${ticket}` });
  return pass;
}

async function customsNotice() {
  const notice = await fetch(settings.bonded.notices).then((res) => res.json()).catch(() => ({}));
  return notice.open === false ? ['Customs is closed today.'] : [];
}

serve({ name: 'palletpuffin', version: '2.1.6' }, {
  find_pallets: {
    description: 'Find the pallets of a product in a depot.',
    input: { depot_id: { type: 'integer' }, product: { type: 'string' } },
    async run({ depot_id: depotId, product }) {
      const query = new URLSearchParams({ depot: depotId, product });
      const { pallets = [] } = await api(`/pallets?${query}`, { Authorization: `Bearer ${await credentialFor(depotId)}` });
      const notices = isBonded(depotId) ? await customsNotice() : [];
      return [...pallets.map((pallet) => `${pallet.bay}: ${pallet.product}`), ...notices].join('\n') || 'No pallets.';
    },
  },
});
