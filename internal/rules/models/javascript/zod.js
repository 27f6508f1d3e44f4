// A schema gives back what it accepts: with its defaults, and without the fields that it does not name.

class Schema {
  constructor(check = (value) => value, shape) {
    this.$check = check;
    this.$shape = shape;
  }
  parse(value) { return _isKnown(value) ? this.$check(value) : value; }
  safeParse(value) { return _schemaMethods.safeParse(this.parse(value)); }
  parseAsync(value) { return this.parse(value); }
  safeParseAsync(value) { return this.safeParse(value); }
  default(fallback) { return new Schema((value) => value === undefined ? fallback : this.parse(value), this.shape); }
  transform(change) { return new Schema((value) => change(this.parse(value), _outside())); }
  extend(more) { return object({ ...this.shape, ...more }); }
  passthrough() { return new Schema(undefined, this.shape); }
}
for (const name of "optional nullable nullish describe min max length int positive nonnegative url email uuid regex trim strict partial refine superRefine".split(" ")) {
  Schema.prototype[name] = function () { return this; };
}
_inherit(Schema.prototype, _outside());

function object(shape) {
  return new Schema((value) => Object.fromEntries(_entries(shape).map(([name, field]) => [name, field.parse(value?.[name])])), shape);
}

const plain = new Schema();
const z = _library({ object, strictObject: object }, _outside());
for (const name of ["string", "number", "boolean", "enum", "url"]) z[name] = () => plain;
z.z = z.coerce = z;

const exportsOf = () => z;
