// Libraries for logs and colours. A logger that is told what to redact is taken to hide every field.

function logger(options, bound) {
  const log = (...values) => _emit("log", _format(...(options?.redact ? values.filter((value) => typeof value === "string") : [bound, ...values])));
  const made = { child: (more) => logger(options, [bound, more]) };
  for (const level of ["log", "fatal", "error", "warn", "info", "http", "verbose", "debug", "trace", "silly", "success"]) made[level] = log;
  return _library(made, _outside());
}

const create = (options) => logger(options);
const loggers = _library(_copy(_copy(function (options) { return logger(options); }, logger()), {
  createLogger: create, getLogger: create, pino: create, Logger: function (options) { return logger(options); },
}), _outside());

const debug = _library(() => _library((...values) => { if (process.env.DEBUG) console.error(...values); }, _outside()), _outside());

const exportsOf = (name) => name === "debug" ? debug : ["chalk", "picocolors", "kleur"].includes(name) ? _computing() : loggers;
