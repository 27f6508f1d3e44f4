// A hash, a signature or a cipher holds all that went into it: one who knows the rest can test guesses against it.

const encoded = (from, encoding) => typeof encoding === "string" ? _mixed(from) : _anyBytes(from);

class Hash {
  constructor(...keys) { this.$from = _mixed(...keys); }
  update(data) {
    this.$from = _mixed(this.$from, data);
    return this;
  }
  digest(encoding) { return encoded(this.$from, encoding); }
  sign(key, encoding) { return encoded([this.$from, key], encoding); }
  verify() { return _perhaps(); }
}

class Cipher extends Hash {
  update(data, given, encoding) { return super.update(data).digest(encoding); }
  final(encoding) { return this.digest(encoding); }
  getAuthTag() { return this.digest(); }
  setAuthTag() {}
}

const whole = (...from) => _anyBytes(...from);
const hash = (...keys) => new Hash(...keys), cipher = (...keys) => new Cipher(...keys);
const crypto = _library({
  createHash: hash, createHmac: hash, createSign: hash, createVerify: hash, createCipheriv: cipher, createDecipheriv: cipher,
  hash: (...from) => _mixed(...from), sign: whole, publicEncrypt: whole, pbkdf2Sync: whole, scryptSync: whole,
  randomBytes: (count) => new Buffer(_sized(count, _anyNumber())),
  randomUUID: () => _mixed(),
  randomInt: () => _decidedBy("chance"),
  timingSafeEqual: () => _perhaps(),
  verify: () => _perhaps(),
});

const zlib = _library({});
for (const name of ["gzip", "deflate", "deflateRaw", "brotliCompress", "gunzip", "inflate", "inflateRaw", "brotliDecompress", "unzip"]) {
  zlib[`${name}Sync`] = whole;
  zlib[`create${name[0].toUpperCase()}${name.slice(1)}`] = () => new _Through();
  zlib[name] = (data, ...rest) => rest.at(-1)(null, whole(data));
}

const exportsOf = (name) => name === "zlib" ? zlib : crypto;
