"""str, bytes and bytearray."""


def _objectText(value):
    for name in ("__str__", "__repr__"):
        if _typeOf(value) != "function" and _has(value, name):
            return _get(value, name)()
    return repr(value)


def repr(value):
    return _dump(value, lambda part: part.__repr__() if _has(part, "__repr__") else part if _isList(part) or _isInstance(part, dict) else "<object>")


def format(value, spec=""):
    for letter, radix in (("b", 2), ("o", 8), ("x", 16), ("X", 16)):
        if spec[-1:] == letter:
            return _digits(value, radix)
    cut = _matches(spec, [r"\.(\d+)s?$", ""], 1)
    return _slice(_text(value), 0, _number(cut[0][1])) if cut and _typeOf(value) == "string" else _text(value)


class str:
    def __make__(value="", *encoding, **named):
        return _asBytes(value, False)

    def encode(self, *given, **named):
        return _asBytes(self, True)

    def decode(self, *given, **named):
        return _asBytes(self, False)

    def lower(self):
        return _recode(self, "lower")

    def upper(self):
        return _recode(self, "upper")

    def strip(self, cut=None):
        return _trimmed(self, "both", cut)

    def lstrip(self, cut=None):
        return _trimmed(self, "start", cut)

    def rstrip(self, cut=None):
        return _trimmed(self, "end", cut)

    def removeprefix(self, prefix):
        return self[len(prefix):] if _find(self, prefix) == 0 else self

    def removesuffix(self, suffix):
        return self[:-len(suffix)] if _holds(self, suffix, "ends with") else self

    def startswith(self, starts):
        return any(_holds(self, start, "starts with") for start in (starts if _isKnown(starts) and _isList(starts) else [starts]))

    def endswith(self, ends):
        return any(_holds(self, end, "ends with") for end in (ends if _isKnown(ends) and _isList(ends) else [ends]))

    def find(self, sought, start=0):
        return _find(self, sought, start)

    def rfind(self, sought):
        return _find(self, sought, 0, True)

    def count(self, sought):
        return _anyNumber()

    def split(self, sep=None, maxsplit=0):
        return _split(self, [r"\s+", ""] if sep is None else sep, maxsplit)

    def rsplit(self, sep=None, maxsplit=0):
        parts = str.split(self, sep)
        if maxsplit != 1 or _find(self, sep or " ") < 0:
            return parts
        return [self[:_find(self, sep or " ", 0, True)], parts[-1]]

    def splitlines(self, *given):
        return _split(self, "\n")

    def partition(self, separator):
        parts = _split(self, separator, 1)
        return [parts[0], separator, parts[1]] if len(parts) > 1 else [parts[0], "", ""]

    def rpartition(self, separator):
        parts = str.rsplit(self, separator, 1)
        return [parts[0], separator, parts[1]] if len(parts) > 1 else ["", "", parts[0]]

    def replace(self, old, new, count=0):
        return _replace(self, old, lambda match: new, count)

    def maketrans(old, new=None, dropped=""):
        return old if new is None else {**{ord(a): b for a, b in zip(old, new)}, **{ord(a): "" for a in dropped}}

    def translate(self, table):
        return _joined("", [_lookUp(table, ord(character), character) for character in self]) if _isKnown(self) else _mixed(self)

    def join(self, parts):
        return _joined(self, parts)

    def format(self, *given, **named):
        turns = []

        def field(match):
            name = match[1]
            turns.append(name)
            value = given[len(turns) - 1] if name == "" else given[_number(name)] if _fits(name, [r"^\d", ""]) else named.get(name)
            return format(_unknown(value) if match[2] else value, match[3] or "")

        return _replace(self, [r"\{(\w*)([.\[][^:!}]*)?(?:!\w)?(?::([^}]*))?\}", ""], field) if _isKnown(self) else _mixed(self, given, named)

    def __mod__(self, values):
        given = [*values] if _isKnown(values) and _isList(values) else [values]

        def field(match):
            value = values[match[1]] if match[1] else given.pop(0)
            return repr(value) if match[3] == "r" else format(value, (match[2] or "") + match[3])

        return _replace(self, [r"%(?:\((\w+)\))?[-+ #\d]*(\.\d+)?([a-zA-Z])", ""], field) if _isKnown(self) else _mixed(self, values)

    def __mul__(self, count):
        return _repeated(self, count)

    def zfill(self, *given):
        return self

    def isdigit(self):
        return _perhaps()

    casefold, index, rindex = lower, find, rfind
    ljust = rjust = center = title = capitalize = zfill
    isalnum = isalpha = isascii = isspace = isupper = islower = isprintable = isdigit


class bytes:
    def __make__(source=0, *encoding):
        if _typeOf(source) == "number":
            return _asBytes(_repeated("\0", source), True)
        return _asBytes(_characters(source, True) if _isKnown(source) and _isList(source) else source, True)

    def hex(self, *given):
        return _asBytes(_recode(self, "hex"), False)

    def fromhex(digits):
        return _asBytes(_recode(digits, "from hex"), True)


for _name, _method in _entries(str):
    if _name not in ("__make__", "__name__"):
        _set(bytes, _name, _method)
_kind("text", str)
_kind("bytes", bytes)


class bytearray(list):
    def __init__(self, source=0, *encoding):
        _fill(self, bytes(source))

    def __str__(self):
        return bytes(self)

    def decode(self, *given):
        return bytes(self).decode()

    def hex(self):
        return bytes(self).hex()
