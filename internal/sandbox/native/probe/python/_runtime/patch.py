"""Ways to replace a function so that code which uses it sees no difference."""
import gc
import os
import sys

FOLDER = os.path.dirname(os.path.dirname(__file__))
guarded = []  # (module, name, the real function), for the clock and randomness
waiting = {}  # a module's name -> what to do once it is imported


def replace(module, name, function, guard=False):
    """Replaces a built-in function. Like one, the result is pickled by name, and is no method when put in a class."""
    real = getattr(module, name)
    stand_in = type("builtin_function_or_method", (), {
        "__call__": staticmethod(function), "__reduce__": lambda _: name, "__repr__": lambda _: repr(real)})()
    vars(stand_in).update(__name__=name, __qualname__=name, __module__=module.__name__, __doc__=real.__doc__, __wrapped__=real)
    setattr(module, name, stand_in)
    for able in os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks, os.supports_effective_ids:
        if real in able:
            able.add(stand_in)
    if guard:
        guarded.append((module, name, real))


def force(kind, name, value):
    """Sets an attribute of a type written in C. A subclass would not do: libraries compare types, and make the real one."""
    gc.get_referents(vars(kind))[0][name] = value
    getattr(sys, "_clear_internal_caches", sys._clear_type_cache)()


def on_import(name, change):
    if name in sys.modules:
        attempt(change, sys.modules[name])
    else:
        waiting.setdefault(name, []).append(change)


def attempt(change, module):
    try:
        change(module)
    except (AttributeError, TypeError):
        pass  # it is another module of that name, or a version that we do not know


class Importer:
    """Finds a module in the usual way, and changes it once it has run."""

    def __init__(self, loader):
        self.loader = loader

    @classmethod
    def find_spec(cls, name, path=None, target=None):
        if name not in waiting:
            return None
        for finder in sys.meta_path[sys.meta_path.index(cls) + 1:]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec and spec.loader:
                spec.loader = cls(spec.loader)
                return spec

    def __getattr__(self, name):
        return getattr(self.loader, name)

    def exec_module(self, module):
        module.__loader__ = module.__spec__.loader = self.loader
        self.loader.exec_module(module)
        for change in waiting.get(module.__spec__.name, ()):
            attempt(change, module)


sys.meta_path.insert(0, Importer)
