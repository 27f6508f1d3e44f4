class Path(_outside()):
    def __init__(self, *parts):
        self._name = _joined("/", [_text(part) for part in parts])

    def __str__(self):
        return self._name

    def __truediv__(self, *parts):
        return Path(self, *parts)

    @staticmethod
    def home():
        return Path(_home())

    @property
    def parent(self):
        return Path(_replace(self._name, ["/[^/]*$", ""], ""))

    @property
    def name(self):
        return _replace(self._name, [".*/", ""], "")

    def with_name(self, name):
        return self.parent / name

    def with_suffix(self, suffix):
        return Path(self._name + suffix)

    def expanduser(self):
        return Path(_replace(self._name, ["^~", ""], _home()))

    def resolve(self, *given, **named):
        return self

    def exists(self):
        return _exists(self)

    def open(self, *given, **named):
        return open(self)

    def read_text(self, *given, **named):
        return _readFile(self)

    def read_bytes(self):
        return _asBytes(_readFile(self), True)

    def write_text(self, data, *given, **named):
        _writeFile(self, data)

    def chmod(self, mode):
        _restrict(self, mode)

    def touch(self, mode=0o666, **named):
        _restrict(self, mode)

    def iterdir(self, *pattern):
        return [self / name for name in _listFolder(self)]

    __repr__ = as_posix = __str__
    joinpath, absolute, write_bytes = __truediv__, resolve, write_text
    is_file = is_dir = exists
    glob = rglob = iterdir


PurePath = PosixPath = Path
