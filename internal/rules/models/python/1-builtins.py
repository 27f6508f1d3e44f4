"""What the translator calls, and the built-in types. A class with __make__ gives that function's value when it is called."""


def _importModule(name):
    module, parts = None, _split(name, ".")
    for count in range(1, len(parts) + 1):
        parent, path = module, _joined(".", parts[:count])
        module = _import(path)
        if parent is not None and _isModule(path):
            _set(parent, parts[count - 1], module)
    return module.path if name == "os.path" else module


def _member(module, name, member):
    if _isModule(name + "." + member) and not _has(module, member):
        return _importModule(name + "." + member)
    return _get(module, member, _unknown() if _isModule(name) and not _has(module, member) else None)


def _decorate(decorator, function):
    """A decorator that is not known may register the function, to call it later."""
    if _isKnown(decorator):
        return decorator(function)
    _later(lambda: _await(function(**_unknown())), function)
    return function


def _enter(manager):
    for name in ("__enter__", "__aenter__"):
        if _isKnown(manager) and _has(manager, name):
            return _await(_get(manager, name)())
    return manager


def _leave(manager):
    for name in ("__exit__", "__aexit__"):
        if _isKnown(manager) and _has(manager, name):
            return _get(manager, name)(None, None, None)


def _contains(whole, part):
    if not _isKnown(whole) or _typeOf(whole) == "string":
        return _holds(whole, part, "has")
    return whole.__contains__(part) if _has(whole, "__contains__") else _has(whole, part)


def _sliced(whole, start, end, step):
    part = _slice(whole, start, end)
    if step is not None and step < 0:
        return _joined(_slice(part, 0, 0), _reversed(part)) if _typeOf(whole) == "string" and _isKnown(whole) else _reversed(part)
    return _inherit(part, bytearray) if _isKnown(whole) and _isInstance(whole, bytearray) else part


def _setSlice(whole, start, end, items):
    _fill(whole, [*_slice(whole, 0, start or 0), *items, *([] if end is None else _slice(whole, end))])


class object:
    def __init__(self, *given, **named):
        pass


class dict:
    def __init__(self, source=(), /, **named):
        self.update(source, **named)

    def update(self, source=(), /, **named):
        if _isKnown(source) and _isList(source):
            for key, value in source:
                _store(self, key, value)
        else:
            _copy(self, source)
        _copy(self, named)

    def get(self, key, default=None):
        return _lookUp(self, key, default)

    def pop(self, key, default=None):
        value = _lookUp(self, key, default)
        _store(self, key)
        return value

    def setdefault(self, key, default=None):
        if not _has(self, key):
            _store(self, key, default)
        return self[key]

    def keys(self):
        return _keys(self)

    def items(self):
        return _entries(self)

    def values(self):
        return [value for key, value in _entries(self)]

    def copy(self):
        return {**self}

    def clear(self):
        for key in _keys(self):
            _store(self, key)

    def __contains__(self, key):
        return _has(self, key)

    def __or__(self, other):
        return {**self, **other}


class list:
    def __make__(items=()):
        return [*items]

    def __init__(self, items=(), *rest, **named):
        _fill(self, items)

    def append(self, item):
        _push(self, item)

    def extend(self, items):
        _push(self, *items)

    def insert(self, position, item):
        _setSlice(self, position, position, [item])

    def pop(self, position=-1):
        item = self[position]
        _fill(self, self[:-1] if position == -1 else self[:position] + self[position + 1:])
        return item

    def popleft(self):
        return self.pop(0)

    def clear(self):
        _fill(self, [])

    def copy(self):
        return [*self]

    def reverse(self):
        _fill(self, _reversed(self))

    def sort(self, **named):
        pass

    def __contains__(self, sought):
        for item in self:
            if item == sought:
                return True
        return False

    def __add__(self, other):
        return [*self, *other]

    def __mul__(self, count):
        return [item for turn in range(count) for item in self]

    def __and__(self, other):
        return [item for item in self if item in other]

    def __sub__(self, other):
        return [item for item in self if item not in other]

    add, update, union, __or__, intersection, difference = append, extend, __add__, __add__, __and__, __sub__
    discard = remove = lambda self, item: None


tuple = set = frozenset = list
_kind("object", object)
_kind("dict", dict)
_kind("list", list)


class int:
    def __make__(value=0, base=10):
        return _floor(_number(value, base))

    def from_bytes(data, *rest, **named):
        return _anyNumber(data)

    def to_bytes(self, *rest, **named):
        return _asBytes(_mixed(self), True)


class float:
    def __make__(value=0):
        return _number(value)


class bool:
    def __make__(value=False):
        return _truth(value)


_kind("number", _inherit(int, float))
_kind("boolean", bool)


class BaseException:
    def __init__(self, *given, **named):
        self.args = given

    def __str__(self):
        given = _get(self, "args", ())
        return _joined(", ", [_text(part) for part in given])

    def __repr__(self):
        return f"{self.__class__.__name__}({self})"

    def with_traceback(self, trace):
        return self


class Exception(BaseException): pass
class KeyboardInterrupt(BaseException): pass
class SystemExit(BaseException): pass
class ValueError(Exception): pass
class TypeError(Exception): pass
class LookupError(Exception): pass
class KeyError(LookupError): pass
class IndexError(LookupError): pass
class RuntimeError(Exception): pass
class NotImplementedError(RuntimeError): pass
class AttributeError(Exception): pass
class ImportError(Exception): pass
class OSError(Exception): pass
class ConnectionError(OSError): pass
class TimeoutError(OSError): pass
class PermissionError(OSError): pass
class FileNotFoundError(OSError): pass


IOError = EnvironmentError = OSError
_state = {}


def _raised(error, cause):
    if _typeOf(error) == "function" and _isKnown(error):
        error = error()
    _set(error, "__cause__", cause)
    return error


def _handling(error):
    _state["error"] = error


def _traceback(error=None):
    error = error or _state.get("error")
    cause = _get(error, "__cause__")
    return f"Traceback {_mixed()}: {cause}\n{error}"


def _uncaught(error):
    _emit("log", _traceback(error))
