"""The standard library's helpers for functions and classes."""

TYPE_CHECKING = False
ABC = Generic = Protocol = object
OrderedDict = Counter = TypedDict = dict
deque = list


def _unchanged(function=None, *given, **named):
    return function if callable(function) else _unchanged


lru_cache = cache = abstractmethod = overload = final = total_ordering = _unchanged
cached_property = property


def cast(kind, value):
    return value


def wraps(wrapped):
    def name(wrapper):
        wrapper.__name__, wrapper.__doc__ = wrapped.__name__, wrapped.__doc__
        return wrapper

    return name


def partial(function, *first, **fixed):
    return lambda *rest, **named: function(*first, *rest, **{**fixed, **named})


def reduce(step, items, *first):
    total, *rest = [*first, *items]
    for item in rest:
        total = step(total, item)
    return total


def chain(*lists):
    return [item for items in lists for item in items]


def cycle(items):
    return _several(_anyItem(items))


def count(*given):
    return _several(_decidedBy("count"))


class closing:
    def __init__(self, value):
        self._value = value

    def __enter__(self):
        return self._value


def contextmanager(function):
    return lambda *given, **named: closing(_anyItem(function(*given, **named)))


asynccontextmanager, nullcontext = contextmanager, closing


class defaultdict(dict):
    def __init__(self, make=None):
        self._make = make

    def __getitem__(self, key):
        if not _has(self, key):
            _store(self, key, self._make())
        return _lookUp(self, key)


def ChainMap(*maps):
    return {key: value for mapping in reversed(maps) for key, value in mapping.items()}


class SimpleNamespace:
    def __init__(self, **named):
        _copy(self, named)

    def __repr__(self):
        return repr(self.__dict__)


class field:
    def __init__(self, default=None, default_factory=None, repr=True, **named):
        self.make, self.is_shown = default_factory or (lambda: default), repr


def _fields(cls):
    above = _parent(cls)
    return {**(_fields(above) if _has(cls, "__annotations__") and above is not object else {}), **_get(cls, "__annotations__", {})}


def dataclass(cls=None, repr=True, **named):
    if cls is None:
        return lambda cls: dataclass(cls, repr)
    defaults = {name: _get(cls, name) for name in _fields(cls)}
    defaults = {name: value if _isKnown(value) and _isInstance(value, field) else field(value) for name, value in defaults.items()}

    def initialise(self, *given, **named):
        for i, (name, default) in enumerate(defaults.items()):
            _set(self, name, given[i] if i < len(given) else named[name] if name in named else default.make())
        if _has(self, "__post_init__"):
            self.__post_init__()

    cls.__init__ = initialise
    if repr and not _has(cls, "__repr__"):
        cls.__repr__ = lambda self: _text({name: _get(self, name) for name, default in defaults.items() if default.is_shown})
    return cls


def asdict(record):
    return record.__dict__


def replace(record, **changes):
    return type(record)(**{**record.__dict__, **changes})


class NamedTuple(list):
    def __init__(self, *given, **named):
        for i, name in enumerate(self.__annotations__):
            _set(self, name, given[i] if i < len(given) else named.get(name, _get(self, name)))
            self.append(_get(self, name))


def format_exc(error=None, *given, **named):
    return _traceback(error if _isInstance(error, BaseException) else None)


def format_exception(*given, **named):
    return [format_exc(*given)]


def print_exc(*given, **named):
    _emit("log", format_exc(*given))


print_exception = print_exc


class StringIO(_File):
    def __init__(self, text=""):
        self._text, self._at = _text(text), 0

    def write(self, text):
        before = self._text if self._at is None else self._text[:self._at]
        after = "" if self._at is None else self._text[self._at + len(text):]
        self._text, self._at = before + _text(text) + after, len(before) + len(text) if after else None
        return len(text)

    def seek(self, at):
        self._at = at

    def truncate(self, size=None):
        self._text = self._text[:self._at if size is None else size]

    def _get(self):
        return self._text

    getvalue = _get


class BytesIO(StringIO):
    def _get(self):
        return _asBytes(self._text, True)

    getvalue = _get
