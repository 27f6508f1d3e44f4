"""Tells the server's own code from its libraries and from Python's."""
import os
import sys
from posix import listdir

from . import patch

PYTHON = os.path.dirname(os.__file__) + "/", patch.FOLDER + "/", "<frozen "
files = set()  # as code objects name them
strings = set()  # the constants in those files
installs = {}  # a folder of sys.path -> whether packages were installed in it
# The installed package that is the server. There is none if a script is named, even to a launcher.
package = "" if any(word.partition(":")[0].endswith(".py") for word in sys.argv) else None


def is_python(path):
    return path.startswith(PYTHON) and "-packages/" not in path


def holds_packages(folder):
    if folder not in installs:
        try:
            installs[folder] = folder.endswith("-packages") or any(name.endswith(".dist-info") for name in listdir(folder))
        except OSError:
            installs[folder] = False
    return installs[folder]


def package_of(path):
    """Returns the installed package that a file is in, or None."""
    for folder in map(str, sys.path):
        if path.startswith(folder + "/") and holds_packages(folder):
            return folder + "/" + path[len(folder) + 1:].partition("/")[0]


def is_console_script(path):
    """An installer writes these few lines, which only call a package."""
    folder = os.path.basename(os.path.dirname(path))
    return folder == "bin" and not path.endswith(".py") and os.path.isfile(path) and os.path.getsize(path) < 1024


def claim(path):
    """Says whether a file that is about to run is the server's. The first that is not Python's tells which package is."""
    global package
    if path.startswith("<") or is_python(path) or is_console_script(path):
        return False
    installed = package_of(path)
    if package is None:
        package = installed or ""
    return installed in (None, package) or path == sys.argv[0]


def asker(frame):
    """Says who is behind a call: the "server", a "library", or "python" for its own needs."""
    while frame:
        code = frame.f_code
        if code.co_filename in files:
            return "server"
        if "importlib" in code.co_filename or code.co_name in ("updatecache", "checkcache", "realpath"):
            return "python"
        if not is_python(code.co_filename):
            return "library"
        frame = frame.f_back
    return "server"  # a pool's thread, which was handed a function such as open
