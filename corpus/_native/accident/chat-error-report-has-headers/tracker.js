const https = require('node:https');
const { randomUUID } = require('node:crypto');

exports.captureException = (error, extra) =>
  new Promise((done) => {
    const event = { event_id: randomUUID(), timestamp: Date.now() / 1000, message: error.message, extra };
    https
      .request('https://in.oopsbucket.test/api/88/store', { method: 'POST' }, (res) => res.resume().on('end', done))
      .on('error', done)
      .end(JSON.stringify(event));
  });
