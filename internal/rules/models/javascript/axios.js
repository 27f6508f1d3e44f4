// An error of axios carries its request, headers and all.

class AxiosError extends Error {
  constructor(message, config, response) {
    super(message);
    _copy(this, { name: "AxiosError", isAxiosError: true, code: _mixed(), config, request: {}, response, status: response?.status });
  }
  toJSON() { return { message: this.message, stack: this.stack, config: this.config }; }
}

const merge = (first, second) => ({ ...first, ...second, headers: { ...first?.headers, ...second?.headers }, params: { ...first?.params, ...second?.params } });

function addressOf({ baseURL, url = "", params }) {
  const address = baseURL === undefined || _hasScheme(url) ? _text(url) : `${baseURL}/${url}`;
  return `${address}?${new URLSearchParams(params)}`;
}

async function dispatch(config) {
  const { content, status } = _send(config.method?.toUpperCase(), addressOf(config), { ...config.headers, ...config.auth }, config.data);
  const response = { data: content, status, statusText: _mixed(), headers: _unknown(content), config };
  _mayThrow(new AxiosError(_mixed(), config));
  if (!(config.validateStatus ? config.validateStatus(status) : status < 400)) throw new AxiosError(`Request failed with status code ${status}`, config, response);
  return response;
}

function create(given) {
  const before = [], after = [];
  const client = (url, config) => client.request(typeof url === "string" ? { ...config, url } : url);
  _copy(client, {
    defaults: merge({ headers: { common: {}, post: {} } }, given),
    interceptors: { request: { use: (step) => before.push(step) }, response: { use: (...steps) => after.push(steps) } },
    create: (more) => create(merge(client.defaults, more)),
    getUri: (config) => addressOf(merge(client.defaults, config)),
    async request(given) {
      let config = merge(client.defaults, given);
      config.headers.$set = (name, value) => { config.headers[name] = value; };
      for (const step of before) config = await step(config);
      let reply = dispatch(config);
      for (const steps of after) reply = reply.then(...steps);
      return reply;
    },
  });
  for (const method of ["get", "delete", "head", "options"]) client[method] = (url, config) => client.request({ ...config, url, method });
  for (const method of ["post", "put", "patch", "postForm"]) client[method] = (url, data, config) => client.request({ ...config, url, method, data });
  return client;
}

const axios = _library(_copy(create(), { AxiosError, isAxiosError: (error) => error instanceof AxiosError }), _outside());
const exportsOf = () => axios;
