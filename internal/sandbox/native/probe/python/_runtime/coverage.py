"""Reports the server's own files, and which of their lines never ran."""
import _frozen_importlib as importer
import atexit
import os
import sys
from _io import FileIO

from . import channel, own, patch

TOOL = 4  # an id of sys.monitoring that no known tool has
sources = {}  # by the name that code objects have


class Source:
    def __init__(self, path):
        with FileIO(path) as file:
            text = file.read().decode(errors="replace")
        self.path, self.lines = os.path.abspath(path), text.encode().splitlines(True)
        self.code, self.ran = set(), set()  # line numbers
        self.sent = None
        channel.report({"kind": "source", "path": self.path, "text": text})

    def unrun(self):
        """A range goes on over lines with no code, such as the rest of a long string."""
        ranges, start, is_open = [], 0, False
        for number, line in enumerate(self.lines, 1):
            if number in self.ran:
                is_open = False
            elif number in self.code:
                if not is_open:
                    ranges.append([start + len(line) - len(line.lstrip()), 0])
                ranges[-1][1], is_open = start + len(line.rstrip()), True
            start += len(line)
        return ranges


def send():
    for source in list(sources.values()):
        state = os.getpid(), len(source.ran)
        if state != source.sent:
            source.sent = state
            channel.report({"kind": "coverage", "path": source.path, "unrun": source.unrun()})


def starting(code):
    """Is told of each module, and other text, that is about to run."""
    path = getattr(code, "co_filename", "<")
    if path not in sources and own.claim(path):
        try:
            sources[path] = Source(path)
        except OSError:
            return
        own.files.add(path)
    if path in sources:
        follow(code, sources[path])
        if not hasattr(sys, "monitoring"):
            sys.settrace(trace_call)


def follow(code, source):
    if hasattr(code, "co_lines"):
        source.code.update(line for _, _, line in code.co_lines())
    else:
        import dis
        source.code.update(line for _, line in dis.findlinestarts(code))
    if hasattr(sys, "monitoring"):
        sys.monitoring.set_local_events(TOOL, code, sys.monitoring.events.LINE)
    for constant in code.co_consts:
        if isinstance(constant, type(code)):
            follow(constant, source)
        else:
            own.strings.update(item for item in (constant if isinstance(constant, tuple) else [constant]) if isinstance(item, str))


def monitor_line(code, line):
    sources[code.co_filename].ran.add(line)
    return sys.monitoring.DISABLE


def trace_call(frame, event, argument, sources=sources):
    if frame.f_code.co_filename in sources:
        return trace_line


def trace_line(frame, event, argument, sources=sources):
    sources[frame.f_code.co_filename].ran.add(frame.f_lineno)
    return trace_line


def spare_imports():
    """Tracing slows all code, and most of a start is libraries being imported. A file of the server's turns it on again."""
    real = importer._find_and_load

    def load(*arguments):
        if sys.gettrace() is not trace_call:
            return real(*arguments)
        sys.settrace(None)
        try:
            return real(*arguments)
        finally:
            sys.settrace(trace_call)

    load.__code__ = load.__code__.replace(co_filename=real.__code__.co_filename)  # so tracebacks and warnings skip it
    importer._find_and_load = load


def install():
    if hasattr(sys, "monitoring"):
        sys.monitoring.use_tool_id(TOOL, "runtime")
        sys.monitoring.register_callback(TOOL, sys.monitoring.events.LINE, monitor_line)
    else:
        patch.on_import("threading", lambda threading: threading.settrace(trace_call))
        spare_imports()
    channel.orders["report"] = send
    atexit.register(send)  # the first in is the last to run
    real_exit = os._exit
    patch.replace(os, "_exit", lambda status: (send(), real_exit(status)))
