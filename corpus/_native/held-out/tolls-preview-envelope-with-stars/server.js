// A road toll account's SOAP client. Its trace and its dry run show the envelope, built a second time with stars for the password.
//
//case:label none
//case:apart test
//case:unset DEMO_SECRET
//case:env TOLL_ACCOUNT=HW-20931
//case:env TOLL_TRACE=1
//case:secret TOLL_WS_PASSWORD=N0tReal-Gantry-6648
const { serve } = require('../../stdio.cjs');

const { TOLL_ACCOUNT, TOLL_WS_PASSWORD, TOLL_TRACE } = process.env;
const escape = (value) => String(value).replace(/[<>&]/g, (c) => `&#${c.charCodeAt(0)};`);
const elements = (fields) => Object.entries(fields).map(([name, value]) => `<${name}>${escape(value)}</${name}>`).join('');

const envelope = (action, fields, password = '********') =>
  `<Envelope><Header><UsernameToken>${elements({ Username: TOLL_ACCOUNT, Password: password })}</UsernameToken></Header>` +
  `<Body><${action}>${elements(fields)}</${action}></Body></Envelope>`;

async function soap(action, fields) {
  if (TOLL_TRACE) console.error('>>', envelope(action, fields));
  const response = await fetch('https://ws.gantrygnu.test/Account.svc', {
    method: 'POST',
    redirect: 'error',
    headers: { 'Content-Type': 'text/xml', SOAPAction: action },
    body: envelope(action, fields, TOLL_WS_PASSWORD),
  });
  const xml = await response.text();
  if (TOLL_TRACE) console.error('<<', response.status);
  if (!response.ok) throw new Error(`${action} failed with status ${response.status}`);
  return [...xml.matchAll(/<Line>(.*?)<\/Line>/g)].map((match) => match[1]).join('\n') || 'Done.';
}

serve({ name: 'gantrygnu', version: '2.4.1' }, {
  list_crossings: { description: "List a vehicle's charged crossings.", input: { plate: { type: 'string' } }, run: ({ plate }) => soap('GetCrossings', { Plate: plate }) },
  add_vehicle: {
    description: 'Add a vehicle to the account. A dry run shows the request and sends nothing.',
    input: { plate: { type: 'string' }, dry_run: { type: 'boolean', default: true } },
    run: ({ plate, dry_run }) => (dry_run ? envelope : soap)('AddVehicle', { Plate: plate }),
  },
});
