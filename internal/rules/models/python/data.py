"""Encodings, hashes, regular expressions and chance. A hash holds all that went into it."""


class JSONDecodeError(ValueError): pass


def dumps(value, default=None, **named):
    return _dump(value, lambda part: part if _isList(part) or _isInstance(part, dict) else default(part) if default else None)


def dump(value, file, **named):
    file.write(dumps(value, **named))


def loads(text, **named):
    return _parse(text)


def load(file, **named):
    return _parse(file.read())


def _recoder(how):
    return lambda data, *given, **named: _asBytes(_recode(data, how), True)


b64encode = standard_b64encode = b2a_base64 = _recoder("base64")
b64decode = urlsafe_b64decode = a2b_base64 = _recoder("from base64")
urlsafe_b64encode, hexlify, unhexlify = _recoder("base64url"), _recoder("hex"), _recoder("from hex")
b32encode = b85encode = b16encode = lambda data: _asBytes(_mixed(data), True)


class Hash:
    def __init__(self, *given, **named):
        self._from = _mixed(given, named)

    def update(self, data):
        self._from = _mixed(self._from, data)

    def hexdigest(self, *given):
        return self._from

    def digest(self, *given):
        return _asBytes(self._from, True)


md5 = sha1 = sha256 = sha384 = sha512 = sha3_256 = shake_128 = shake_256 = blake2b = blake2s = new = Hash


def compare_digest(a, b):
    return _perhaps()


def random(*given):
    return _decidedBy("chance")


def choice(items):
    return _anyItem(items)


randint = randrange = randbelow = uniform = random


def copy(value):
    if not _isKnown(value) or _typeOf(value) != "object" or value is None:
        return value
    return [*value] if _isList(value) else {**value} if _isInstance(value, dict) else _copy(_inherit(object(), type(value)), value)


def deepcopy(value, depth=5):
    made = copy(value)
    if not _isKnown(value) or _typeOf(value) != "object" or value is None or depth == 0:
        return made
    if _isList(made):
        return [deepcopy(item, depth - 1) for item in made]
    for key, part in _entries(made):
        _store(made, key, deepcopy(part, depth - 1))
    return made


class Rows:
    def __init__(self, file, *given, **named):
        self.writerow = self.writerows = lambda row: file.write(repr(row))


writer = DictWriter = Rows
I = IGNORECASE = 2
M = MULTILINE = 8
S = DOTALL = 16
X = VERBOSE = 64


class Match:
    def __init__(self, groups):
        self._groups = groups

    def group(self, which=0):
        return self._groups.groups[which] if _typeOf(which) == "string" else self._groups[which]

    def groups(self):
        return self._groups[1:]

    def groupdict(self):
        return self._groups.groups

    def start(self):
        return self._groups.index

    def end(self):
        return self.start() + len(self.group())

    __getitem__ = group


class Pattern:
    def __init__(self, pattern, flags=0):
        if _isKnown(pattern) and _isInstance(pattern, Pattern):
            self.pattern, self._flags = pattern.pattern, pattern._flags
        else:
            self.pattern, self._flags = pattern, "".join(letter for letter, bit in zip("imsx", (I, M, S, X)) if flags & bit)

    def _first(self, source, text):
        sought = [source, self._flags]
        return Match(_matches(text, sought, 1)[0] or _unknown(text)) if _fits(text, sought) else None

    def search(self, text):
        return self._first(self.pattern, text)

    def match(self, text):
        return self._first(f"^(?:{self.pattern})", text)

    def fullmatch(self, text):
        return self._first(f"^(?:{self.pattern})$", text)

    def finditer(self, text):
        return [Match(groups) for groups in _matches(text, [self.pattern, self._flags])]

    def findall(self, text):
        return [groups[0] if len(groups) == 1 else groups[1] if len(groups) == 2 else groups[1:] for groups in _matches(text, [self.pattern, self._flags])]

    def split(self, text, maxsplit=0):
        return _split(text, [self.pattern, self._flags], maxsplit)

    def sub(self, put, text, count=0):
        return _replace(text, [self.pattern, self._flags], (lambda groups: put(Match(groups))) if callable(put) else put, count)


compile = Pattern
search = lambda pattern, text, flags=0: Pattern(pattern, flags).search(text)
match = lambda pattern, text, flags=0: Pattern(pattern, flags).match(text)
fullmatch = lambda pattern, text, flags=0: Pattern(pattern, flags).fullmatch(text)
finditer = lambda pattern, text, flags=0: Pattern(pattern, flags).finditer(text)
findall = lambda pattern, text, flags=0: Pattern(pattern, flags).findall(text)
split = lambda pattern, text, maxsplit=0, flags=0: Pattern(pattern, flags).split(text, maxsplit)
sub = lambda pattern, put, text, count=0, flags=0: Pattern(pattern, flags).sub(put, text, count)
escape = lambda text: _replace(text, [r"[^\w]", ""], lambda found: "\\" + found[0])


class ConfigParser(dict):
    def __init__(self, *given, **named):
        pass

    def read(self, file, **named):
        self.read_string(_readFile(file))

    def read_string(self, text):
        section = self.setdefault("DEFAULT", {})
        for line in text.splitlines():
            key, separator, value = line.partition("=")
            if line[:1] == "[":
                section = self.setdefault(line.strip("[] "), {})
            else:
                section[key.strip()] = value.strip()

    def get(self, section, key, fallback=None):
        return self[section].get(key, fallback)

    def sections(self):
        return _keys(self)
