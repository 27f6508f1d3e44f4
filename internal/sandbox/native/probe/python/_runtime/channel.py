"""Reports go out through a pipe, and orders come in over a connection."""
import _json
import _signal
import _socket
import _thread
import os
import sys
from os import open as real_open

from . import patch


class Plain:
    """What the C half of the module json needs. The other half is slow to import."""
    strict, object_hook, object_pairs_hook, parse_float, parse_int, parse_constant = True, None, None, float, int, float


with open(os.path.dirname(patch.FOLDER) + "/settings.json", encoding="utf-8") as file:
    settings = _json.make_scanner(Plain)(file.read(), 0)[0]
encode = _json.make_encoder(None, repr, _json.encode_basestring_ascii, None, ":", ",", False, True, True)
pipe = real_open(settings["reports"], os.O_WRONLY)
orders = {}  # an order's first word -> a function of its other words
connection = writing = None


def report(message):
    line = "".join(encode(message, 0)).encode() + b"\n"
    with writing:
        try:
            while line:
                line = line[os.write(pipe, line):]
        except OSError:
            pass  # the server has closed it


def connect():
    global connection, writing
    writing = _thread.RLock()
    if connection:
        connection.close()  # it is the parent's
    connection = _socket.socket()
    report({"kind": "hello", "pid": os.getpid(), "runtime": "python"})
    lines = receive(connection)
    obey(next(lines, [""]))  # the program must not start before the first tick has told it the time
    # The module threading does not know of this thread, so it is not listed or waited for. It takes no signals.
    mask = _signal.pthread_sigmask(_signal.SIG_BLOCK, _signal.valid_signals())
    _thread.start_new_thread(listen, (lines,))
    _signal.pthread_sigmask(_signal.SIG_SETMASK, mask)


def receive(connection):
    """Yields the words of each order, until time is to run by itself."""
    rest = b""
    try:
        connection.settimeout(None)  # whatever default the server set before a fork
        connection.connect(("127.0.0.1", settings["port"]))
        while data := connection.recv(4096):
            *lines, rest = (rest + data).split(b"\n")
            for line in lines:
                if line == b"free":
                    return
                yield line.decode().split(" ")
    except OSError:
        pass


def obey(words):
    if words[0] in orders:
        orders[words[0]](*words[1:])


def listen(lines):
    for words in lines:
        obey(words)
    orders["free"]()


def hide_thread():
    """Python warns of a fork in a process that has threads, and would count ours."""
    if sys.version_info >= (3, 12):
        import warnings
        warnings.filterwarnings("ignore", "This process .* is multi-threaded", DeprecationWarning)
