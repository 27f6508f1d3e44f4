"""Tasks, threads and child processes. A child's own code is not followed, and an error quotes its command."""


def _start(function, *given, **named):
    return _await(function(*given, **named))


def _command(words):
    return _joined(" ", [_text(word) for word in words]) if _isKnown(words) and _isList(words) else _text(words)


class SubprocessError(Exception): pass


class CalledProcessError(SubprocessError):
    def __init__(self, command):
        self.args = [f"Command '{_command(command)}' returned non-zero exit status"]
        self.cmd, self.returncode, self.stdout, self.stderr, self.output = command, _anyNumber(), _unknown(), _unknown(), _unknown()


class TimeoutExpired(CalledProcessError): pass


class Popen(_outside()):
    def __init__(self, args, *given, input=None, **named):
        self.args = args
        self.stdin = _File(put=lambda data: _startProcess(f"{_command(args)} {data}"))
        self.stdin.write(input or "")

    def communicate(self, input="", **named):
        self.stdin.write(input)
        return _unknown(), _unknown()


def check_output(command, *given, **named):
    Popen(command, **named)
    _mayThrow(CalledProcessError(command))
    return _unknown()


def run(what, *given, check=False, timeout=None, **named):
    """It is that of asyncio, of anyio and of subprocess."""
    if callable(what):
        return _start(what, *given)
    if not _isList(what) and _typeOf(what) != "string":
        return _await(what)
    if check or timeout:
        _mayThrow(CalledProcessError(what) if check else TimeoutExpired(what))
    return Popen(what, **named)


def create_subprocess_exec(*words, **named):
    return Popen(words)


call, check_call, create_subprocess_shell, to_thread = Popen, check_output, Popen, _start


def gather(*tasks, **named):
    return [_await(task) for task in tasks]


def wait_for(task, *given, **named):
    return task


create_task = ensure_future = shield = wait_for


def sleep(seconds):
    _waited(seconds * 1000)


class Thread(_outside()):
    def __init__(self, group=None, target=None, name=None, args=(), kwargs=None, **named):
        self._target, self._given, self._named = target, args, kwargs or {}

    def run(self):
        self._target(*self._given, **self._named)

    def start(self):
        _later(self.run, _get(self, "_target"), "wait", _get(self, "_delay"))


class Timer(Thread):
    def __init__(self, interval, function, args=None, kwargs=None):
        super().__init__(target=function, args=args or (), kwargs=kwargs)
        self._delay = interval * 1000


class _Loop(_outside()):
    def run_in_executor(self, executor, function, *given):
        return _start(function, *given)

    def call_later(self, delay, function, *given):
        Timer(delay, function, given).start()

    def run_until_complete(self, task):
        return _await(task)

    def getaddrinfo(self, name, *given, **named):
        return _request(f"dns://{name}/", "GET")

    create_task = run_until_complete


get_event_loop = get_running_loop = new_event_loop = _Loop
