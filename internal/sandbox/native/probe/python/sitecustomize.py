"""Python imports this file before any program, since its folder is in PYTHONPATH."""
import os
import sys

import _runtime


def load_other():
    """Loads the sitecustomize that this one hides, if there is one."""
    this = sys.modules.pop(__name__)
    try:
        import sitecustomize
    except ImportError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, this)


sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
_runtime.steer()
try:
    load_other()
finally:
    _runtime.observe()  # last, so that what the other imports is not taken for the server
