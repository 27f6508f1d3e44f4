"""Reports how a server uses the replies that internal/world/learn makes, which does all the reasoning.

Such a reply has a note written in white space, and json.loads gives a recording wrapper for it.
A member that the reply lacks is a Ghost, which has whatever is asked of it.
"""
import functools
import json
import linecache
import re
import sys
from operator import methodcaller

ITEM = "[]"
MAX_DEPTH = 12
MAX_FACTS = 3000
NOTHING = object()

_decode = json.JSONDecoder().raw_decode
_report = None
# The place of the object whose keys were last listed, as by Model(**reply), and those keys.
_spread = None, None


class Place:
    """A path in one reply."""

    def __init__(self, note, path=()):
        self.note, self.path = note, path

    def below(self, name):
        return Place(self.note, self.path + (name,))

    def tell(self, **fact):
        told, key = self.note["told"], repr((self.path, fact))
        if key not in told and len(told) <= MAX_FACTS:
            told.add(key)
            _report({"kind": "read", "route": self.note["route"], "path": self.path, **fact})

    def is_left_out(self):
        words = re.sub(r"([a-z0-9])([A-Z])", r"\1_\2", self.path[-1]).lower()
        is_recursion = self.path[-1] != ITEM and self.path.count(self.path[-1]) > 2
        spent = is_recursion or len(self.path) > MAX_DEPTH or len(self.note["told"]) > MAX_FACTS
        return spent or re.search(self.note["unwanted"], words) or "/".join(self.path) in self.note["absent"]

    def read(self, name, value=NOTHING, default=None):
        member = self.below(name)
        member.tell(use="get", **_code_around(name))
        if value is not NOTHING:
            return value
        return default if member.is_left_out() else Ghost(member)


def _code_around(name):
    """The source text around the code that is reading a member, if the name is written there."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals is globals():
        frame = frame.f_back
    lines, at = linecache.getlines(frame.f_code.co_filename), frame.f_lineno - 1
    if name == ITEM or name not in "".join(lines[at : at + 2]):
        return {}
    return {"after": "".join(lines[at : at + 16])[:900]}


def _root_of(text):
    if isinstance(text, (bytes, bytearray)):
        text = text.decode("latin-1")
    found = isinstance(text, str) and re.match(r"[\[{]([ \t\n\r]{64,})", text)
    if not found:
        return None
    digits = found[1].translate(str.maketrans(" \t\n\r", "0123"))
    try:
        note = _decode(bytes(int(digits[i : i + 4], 4) for i in range(0, len(digits), 4)).decode())[0]
        root = Place({**note, "told": set()})
    except (ValueError, TypeError):
        return None
    root.tell(use="get")
    return root


class Open:
    """What objects and strings share: either may be a wrong guess, so each can act as any other type."""

    def _value(self, key):
        return NOTHING

    def get(self, key, default=None):
        return self._place.read(str(key), self._value(key), default)

    def __getitem__(self, key):
        if isinstance(key, slice):
            self._place.tell(use="length")
            return Ghost(self._place)
        if isinstance(key, int):
            return self._place.read(ITEM)
        value = self.get(key)
        self._place.below(str(key)).tell(use="need")
        return value

    def __getattr__(self, name):
        for use, sample in (("string", "1"), ("iterate", []), ("keys", {}), ("number", 1.0)):
            if not name.startswith("_") and hasattr(sample, name):
                self._place.tell(use=use)
                return getattr(sample, name)
        raise AttributeError(name)

    def __eq__(self, other):
        if type(other) in (str, int, float, bool):
            self._place.tell(use="equal", value=other)
        return super().__eq__(other)

    def __ne__(self, other):
        return self.__eq__(other) is not True

    def __deepcopy__(self, memo):
        return self


def _as_number(name):
    def method(self, *others):
        if others and isinstance(others[0], (str, list)):
            self._place.tell(use="string" if isinstance(others[0], str) else "iterate")
            return others[0]
        self._place.tell(use="number")
        return getattr(1, name)(*(other if type(other) is int else 1 for other in others))

    return method


class Object(Open, dict):
    def __init__(self, place, members=()):
        # Code that copies a mapping calls its type with the members.
        if not isinstance(place, Place):
            place, members = _spread[0], place
        dict.__init__(self, members)
        self._place = place

    def _value(self, key):
        return dict.get(self, key, NOTHING)

    def __contains__(self, key):
        return self.get(key, NOTHING) is not NOTHING

    def pop(self, key, default=None):
        value = self.get(key, default)
        dict.pop(self, key, None)
        return value

    def keys(self):
        global _spread
        _spread = self._place, set(dict.keys(self))
        self._place.tell(use="keys")
        return dict.keys(self)

    def items(self):
        return [(key, self.get(key)) for key in self.keys()]

    def values(self):
        return [self.get(key) for key in self.keys()]

    def __iter__(self):
        self._place.tell(use="loop")
        return (Text(self._place.below(ITEM), key) for key in list(dict.keys(self)))


class Ghost(Object):
    def __iter__(self):
        self._place.tell(use="loop")
        return iter(() if self._place.below(ITEM).is_left_out() else (self._place.read(ITEM),))

    def __len__(self):
        self._place.tell(use="length")
        return 1

    def __bool__(self):
        return True

    def __hash__(self):
        return 1

    def __format__(self, spec):
        self._place.tell(use="number" if re.search("[,defg%]", spec) else "print")
        return "1"

    def __str__(self):
        return format(self)


for _name in "int float round abs neg add radd sub rsub mul rmul truediv rtruediv floordiv mod lt le gt ge".split():
    setattr(Ghost, f"__{_name}__", _as_number(f"__{_name}__"))


class Text(Open, str):
    def __new__(cls, place, text=None):
        if text is None:
            return str(place)
        self = str.__new__(cls, text)
        self._place = place
        return self

    def __getitem__(self, key):
        return Open.__getitem__(self, key) if isinstance(key, str) else str.__getitem__(self, key)

    __hash__ = str.__hash__


class List(list):
    pass


def _wrap(place, value):
    if isinstance(value, dict):
        return Object(place, {key: _wrap(place.below(key), member) for key, member in value.items()})
    if isinstance(value, list):
        wrapper = List(_wrap(place.below(ITEM), item) for item in value)
        wrapper._place = place
        return wrapper
    return Text(place, value) if isinstance(value, str) else value


def _place_of(value):
    return value._place if isinstance(value, (Open, List)) else None


def _want(place, schema_of):
    try:
        if place:
            place.tell(kind="wants", schema=schema_of())
    except Exception:  # Not every type has a JSON schema.
        pass


def _watch(owner, name, schema_of):
    """Has a validating method report the schema that it holds a reply to."""
    original = owner.__dict__[name]
    function = getattr(original, "__func__", original)

    @functools.wraps(function)
    def method(self, /, *args, **fields):
        place = None
        if args:
            place = _root_of(args[0]) or _place_of(args[0])
        elif fields and _spread[1] and _spread[1] <= set(fields):
            place = _spread[0]
        else:
            for field, value in fields.items():
                _want(_place_of(value), lambda: {**schema_of(self), "$ref": "", **schema_of(self)["properties"][field], "properties": {}})
        _want(place, lambda: schema_of(self))
        return function(self, *args, **fields)

    setattr(owner, name, classmethod(method) if isinstance(original, classmethod) else method)


# The classes of pydantic that are yet to be watched, by module: each with its methods, and the one that gives a schema.
_unwatched = {
    "pydantic.main": ("BaseModel", "__init__ model_validate model_validate_json", "model_json_schema"),
    "pydantic.type_adapter": ("TypeAdapter", "validate_python validate_json", "json_schema"),
}


def _watch_pydantic(event, _):
    """Is an audit hook, so that it runs soon after pydantic is imported, and need not import it."""
    if event not in ("import", "exec", "socket.connect"):
        return
    for module, (name, methods, describe) in list(_unwatched.items()):
        owner = getattr(sys.modules.get(module), "__dict__", {}).get(name)
        if hasattr(owner, describe) and _unwatched.pop(module, None):
            for method in methods.split():
                _watch(owner, method, methodcaller(describe))


def install(report):
    global _report
    _report = report
    decode = json.JSONDecoder.decode

    def decode_and_wrap(self, text, *args, **options):
        if isinstance(text, Text):
            text._place.tell(use="parse")
            return Ghost(text._place)
        value = decode(self, text, *args, **options)
        root = _root_of(text)
        return _wrap(root, value) if root else value

    json.JSONDecoder.decode = decode_and_wrap
    sys.addaudithook(_watch_pydantic)
