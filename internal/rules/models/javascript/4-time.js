// Promises, timers and dates. What a promise waits for is taken to have happened.

class Promise {
  constructor(start) {
    _promise(this);
    const reject = (error) => { _settle(this, "#error", error); };
    const resolve = (value) => {
      try { _settle(this, "#value", _await(value)); } catch (error) { reject(error); }
    };
    try { start(resolve, reject); } catch (error) { reject(error); }
  }
  async then(fulfilled, rejected) {
    let value;
    try {
      value = await this;
    } catch (error) {
      if (!rejected) throw error;
      return rejected(error);
    }
    return fulfilled ? fulfilled(value) : value;
  }
  catch(rejected) { return _apply(Promise.prototype.then, this, [undefined, rejected]); }
  finally(last) { last(); return this; }
  static async resolve(value) { return value; }
  static async reject(error) { throw error; }
  static async all(promises) { return [...promises].map((promise) => _await(promise)); }
  static async race(promises) { return _anyItem(promises); }
  static async any(promises) { return _anyItem(promises); }
  static allSettled(promises) {
    const settle = (promise) => Promise.resolve(promise).then((value) => ({ status: "fulfilled", value }), (reason) => ({ status: "rejected", reason }));
    return Promise.all([...promises].map(settle));
  }
}
_kind("promise", Promise.prototype);

function setTimeout(run, delay, ...given) {
  _later(() => run(...given), run, "wait", delay);
  return { ref() { return this; }, unref() { return this; }, refresh() { return this; } };
}
const setInterval = setTimeout;
const setImmediate = (run, ...given) => setTimeout(run, undefined, ...given);
const queueMicrotask = setImmediate;
const clearTimeout = () => {}, clearInterval = clearTimeout, clearImmediate = clearTimeout;

class Date {
  constructor(...parts) {
    if (parts.length === 0) this.$time = Date.now();
    else if (parts.length > 1) this.$time = Date.UTC(...parts);
    else this.$time = typeof parts[0] === "string" ? _date(parts[0]) : _number(parts[0]);
  }
  static now() { return _decidedBy("clock"); }
  static parse(text) { return _date(text); }
  static UTC(year, month = 0, day = 1) { return _date(`${year}-${month + 1}-${day}`); }
  getTime() { return this.$time; }
  valueOf() { return this.$time; }
  toString() { return _mixed(this.$time); }
}
for (const name of ["toISOString", "toJSON", "toUTCString", "toLocaleString", "toLocaleDateString"]) Date.prototype[name] = Date.prototype.toString;
for (const [name, part] of _entries({ FullYear: "year", Month: "month from 0", Date: "day", Day: "weekday", Hours: "hour" })) {
  Date.prototype[`get${name}`] = Date.prototype[`getUTC${name}`] = () => _decidedBy("clock", part);
}
const performance = _library({ now: () => _decidedBy("wait") });
