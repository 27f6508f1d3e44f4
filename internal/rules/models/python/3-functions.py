"""The built-in functions, files, and the methods of a value that is not known."""


def isinstance(value, classes):
    if not (_isKnown(classes) and _isList(classes)):
        return _isInstance(value, classes)
    return any(isinstance(value, one) for one in classes)


def type(value, *definition):
    return _parent(value)


def getattr(target, name, default=None):
    return _get(target, name, default)


def hasattr(target, name):
    return _has(target, name) if not _isInstance(target, dict) else _get(target, name) is not None


def setattr(target, name, value):
    _set(target, name, value)


def vars(target):
    return target.__dict__


def callable(value):
    return _typeOf(value) == "function"


def staticmethod(function):
    return _binding(function, "static")


def classmethod(function):
    return _binding(function, "class")


def property(getter=None, setter=None):
    accessor = _accessor(getter, setter)
    accessor.setter = lambda function: property(getter, function)
    return accessor


def enumerate(items, start=0):
    for item in items:
        yield start, item
        start += 1


def zip(first=(), *others, **named):
    others = [[*other] for other in others]
    for i, item in enumerate(first):
        yield item, *[other[i] for other in others]


def map(function, *lists):
    return [function(*items) for items in zip(*lists)]


def filter(test, items):
    return [item for item in items if (item if test is None else test(item))]


def sorted(items, key=None, reverse=False):
    if key:
        key(_anyItem(items))
    return [*items]


def sum(items, total=0):
    for item in items:
        total += item
    return total


def _extreme(given, is_better):
    items = given[0] if len(given) == 1 else given
    best = items[0]
    for item in items:
        if not _isKnown(item) or _typeOf(item) != "number":
            return _anyItem(items)
        if is_better(item, best):
            best = item
    return best


def min(*given, **named):
    return _extreme(given, lambda a, b: a < b)


def max(*given, **named):
    return _extreme(given, lambda a, b: a > b)


def next(items, default=None):
    return _either(_anyItem(items), default) if default is not None else _anyItem(items)


def ord(character):
    return _codes(character)[0]


def chr(code):
    return _characters([code])


def divmod(a, b):
    return a // b, a % b


def eval(*given, **named):
    return _unanalysed("runs code that is built at run time")


def exit(*given):
    _exit()


def id(value):
    return _anyNumber()


exec, quit, iter, reversed, __import__ = eval, exit, list, _reversed, _importModule
__file__ = _entry


class _File:
    """A stream, given how to read it and how to write to it."""

    def __init__(self, get=None, put=None):
        self._get, self._put, self.buffer = get, put, self

    def read(self, *given):
        return self._get()

    def readlines(self):
        return _split(self._get(), "\n")

    def readline(self, *given):
        return _anyItem(self.readlines())

    def write(self, data):
        self._put(data)

    def writelines(self, lines):
        self._put(_joined("", lines))

    def close(self, *given, **named):
        pass

    __iter__, flush, reconfigure = readlines, close, close


_stdin = _File(lambda: _text(_decidedBy("message")))
_stdout = _File(put=lambda data: _emit("result", data))
_stderr = _File(put=lambda data: _emit("log", data))
input = _stdin.read


def open(file, mode="r", *given, **named):
    if _isKnown(file) and _isInstance(file, _File):
        return file
    return _File(lambda: _readFile(file), lambda data: _writeFile(file, data))


def print(*values, file=_stdout, **named):
    file.write(_joined(" ", [_text(value) for value in values]))


class _Unknown:
    """Any other method gives back what the value and its arguments hold."""

    def get(self, key=None, default=None, **named):
        return _lookUp(self, key, default) if not named else _unknown(self)

    items, keys = dict.items, dict.keys


for _name in "lower upper strip startswith endswith split replace partition".split():
    _set(_Unknown, _name, _get(str, _name))
_kind("unknown", _Unknown)
