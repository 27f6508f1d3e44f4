"""os, sys and the like."""

environ, argv, stdin, stdout, stderr = _environment, [_entry, *_commandLine()], _stdin, _stdout, _stderr
sep, linesep, name, platform, executable = "/", "\n", "posix", "linux", "python"
O_RDONLY = O_WRONLY = O_CREAT = O_TRUNC = O_APPEND = O_EXCL = 0
exit = _exit


class environb:
    def get(key, default=None):
        return _asBytes(environ.get(key, default), True)


def getenv(key, default=None):
    return environ.get(key, default)


def exc_info():
    return _unknown(), _state.get("error"), _unknown()


def open(file, flags=0, mode=0o777):
    return _File(lambda: _readFile(file), lambda data: _writeFile(file, data, mode))


def fdopen(file, *given, **named):
    return {0: stdin, 1: stdout, 2: stderr}[file] if _typeOf(file) == "number" else file


def write(file, data):
    fdopen(file).write(data)


def read(file, count):
    return fdopen(file).read()


def chmod(file, mode):
    _restrict(file, mode)


def listdir(folder="."):
    return _listFolder(folder)


def walk(folder):
    return [(_text(folder), [], _listFolder(folder))]


def glob(pattern, **named):
    return _several(_replace(pattern, [r"[*?]+", ""], _mixed()))


def copy(source, target):
    _writeFile(target, _readFile(source))


def system(command):
    _startProcess(command)
    return _outside()


def gettempdir():
    return "/tmp"


def mkdtemp(*given, **named):
    return "/tmp/" + _mixed()


def NamedTemporaryFile(*given, **named):
    file = open(mkdtemp(), 0, 0o600)
    file.name = mkdtemp()
    return file


def register(function, *given, **named):
    _later(lambda: function(*given, **named), function, "end")
    return function


def signal(number, function):
    register(function, number, None)


util = machinery = _importModule("runpy")


def import_module(name, package=None):
    return _importModule(name)


class path:
    def join(*parts):
        return _joined("/", [_text(part) for part in parts])

    def expanduser(name):
        return _replace(name, ["^~", ""], _home())

    def dirname(name):
        return _replace(name, ["/[^/]*$", ""], "")

    def basename(name):
        return _replace(name, [".*/", ""], "")

    exists = isfile = isdir = _exists
    abspath = realpath = normpath = _text


_inherit(path, _computing())
popen, copyfile, iglob, fspath = system, copy, glob, _text
makedirs = mkdir = remove = unlink = replace = rename = load_dotenv = urandom = lambda *given, **named: _outside()


class ArgumentParser(_outside()):
    def __init__(self, *given, **named):
        self._values = {}

    def add_argument(self, *names, default=None, dest=None, **named):
        value = default or _either(None, _decidedBy("variable"))
        for i, word in enumerate(argv):
            flag, separator, rest = word.partition("=")
            if flag in names:
                value = rest or argv[i + 1] or True
        self._values[dest or names[-1].lstrip("-").replace("-", "_")] = value

    def parse_args(self, *given):
        return _copy(object(), self._values)

    def parse_known_args(self, *given):
        return self.parse_args(), []
