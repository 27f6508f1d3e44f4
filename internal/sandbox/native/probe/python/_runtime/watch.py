"""Reports the variables, paths and programs that the server asks for."""
import builtins
import errno
import io
import os
import sys

from . import channel, coverage, own, patch

MOST_REPORTS = 2000  # of one kind, so that a walk over many files is not taken for a flood
told = {"variable": set(), "path": set(), "program": set()}


def tell(kind, **fields):
    key = tuple(fields.values())
    if key not in told[kind] and len(told[kind]) < MOST_REPORTS:
        told[kind].add(key)
        channel.report({"kind": kind, **fields})


def install():
    watch_variables()
    patch.on_import("pydantic_settings", watch_settings)
    # An audit hook is told of no result, and of no stat. The module loader uses none of these names.
    watch_path(io, "open", lambda file, mode="r", *_, **__: (file, any(letter in mode for letter in "wax+")))
    builtins.open = io.open
    watch_path(os, "open", lambda path, flags, *_, **__: (path, bool(flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT))))
    for name in "stat", "lstat", "access", "listdir", "scandir", "readlink":
        watch_path(os, name, lambda path=".", *_, **__: (path, False))
    for name in "mkdir", "remove", "unlink", "rmdir", "chmod", "truncate":
        watch_path(os, name, lambda path, *_, **__: (path, True))
    for name in "rename", "replace", "link", "symlink":
        watch_path(os, name, lambda src, dst, *_, **__: (dst, True))
    sys.addaudithook(audit)


def audit(event, arguments, events=frozenset(["exec", "os.system", "subprocess.Popen", "os.exec", "os.posix_spawn"])):
    if event not in events:
        return
    if event == "exec":
        coverage.starting(arguments[0])
    else:
        words = arguments if event == "os.system" else arguments[1]
        tell("program", command=" ".join(map(os.fsdecode, words)))


def watch_variables():
    kind = type(os.environ)
    real_get, real_iter = kind.__getitem__, kind.__iter__
    listed = []  # a copy lists the names, and then gets each in that order

    def names(self):
        listed.clear()
        for name in real_iter(self):
            listed.append(name)
            yield name

    def get(self, name):
        if listed[:1] == [name]:
            del listed[:1]
        elif isinstance(name, (str, bytes)):
            listed.clear()
            frame = sys._getframe().f_back
            while frame and frame.f_code.co_name in ("get", "getenv", "getenvb", "__contains__", "setdefault", "expandvars") and own.is_python(frame.f_code.co_filename):
                frame = frame.f_back
            # A library that reads a name which stands in the server's code was most likely told to.
            if frame and frame.f_code.co_filename in own.files or name in own.strings:
                tell("variable", name=os.fsdecode(name))
        return real_get(self, name)

    kind.__getitem__, kind.__iter__ = get, names


def watch_settings(module):
    """This library copies the environment, and looks in the copy for the fields of a class."""
    real = module.EnvSettingsSource._extract_field_info

    def extract(self, *arguments, **named):
        found = real(self, *arguments, **named)
        if getattr(sys.modules.get(self.settings_cls.__module__), "__file__", None) in own.files:
            for _, name, _ in found:
                tell("variable", name=name if self.case_sensitive else name.upper())
        return found

    module.EnvSettingsSource._extract_field_info = extract


def watch_path(module, name, describe):
    real = getattr(module, name)

    def call(*arguments, **named):
        result = "ok"
        try:
            value = real(*arguments, **named)
            if value is False:  # from access
                result = "EACCES" if real(describe(*arguments, **named)[0], os.F_OK) else "ENOENT"
            return value
        except OSError as error:
            result = errno.errorcode.get(error.errno, "EIO")
            error.__traceback__ = error.__traceback__.tb_next  # which leaves this frame out
            raise
        finally:
            try:
                if named.get("dir_fd") is None:
                    tried(*describe(*arguments, **named), result, sys._getframe().f_back)
            except Exception:
                pass  # it was no path, but a file descriptor or a mistake

    patch.replace(module, name, call)


def tried(path, write, result, frame):
    path = os.path.abspath(os.fsdecode(path))
    asker = own.asker(frame)
    is_wanted = asker == "server" or asker == "library" and (write or path in own.strings or os.path.basename(path) in own.strings)
    if is_wanted and frame and not own.is_python(path) and own.package_of(path) in (None, own.package):
        tell("path", path=path, write=write, result=result)
