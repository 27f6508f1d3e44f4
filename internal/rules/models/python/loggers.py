"""logging and its like. Filters and formatters are followed, since that is where a server hides its secrets."""

NOTSET, DEBUG, INFO, WARNING, ERROR, CRITICAL = 0, 10, 20, 30, 40, 50
_LEVELS = {"DEBUG": DEBUG, "INFO": INFO, "WARNING": WARNING, "ERROR": ERROR, "CRITICAL": CRITICAL}


class LogRecord(_outside()):
    def __init__(self, name, msg, args, trace):
        self.name, self.msg, self.args, self.exc_text, self.exc_info = name, msg, args, trace, trace

    def getMessage(self):
        return _text(self.msg) % self.args if self.args else _text(self.msg)


class Formatter:
    def __init__(self, *given, **named):
        pass

    def format(self, record):
        return f"{record.getMessage()} {record.exc_info and record.exc_text}"


class Filter:
    def __init__(self, *given, **named):
        pass


class _Filtering(_outside()):
    level, formatter, _filters = NOTSET, Formatter(), ()

    def addFilter(self, check):
        self._filters = [*self._filters, check]

    def setLevel(self, level):
        self.level = _LEVELS.get(level, level) if _isKnown(level) else _either(DEBUG, WARNING)

    def _passes(self, record):
        return all(check(record) if callable(check) else check.filter(record) for check in self._filters)


class StreamHandler(_Filtering):
    def __init__(self, *given, **named):
        pass

    def setFormatter(self, formatter):
        self.formatter = formatter

    def format(self, record):
        return self.formatter.format(record)

    def emit(self, record):
        _emit("log", self.format(record))


class FileHandler(StreamHandler):
    def __init__(self, filename, *given, **named):
        self._name = filename

    def emit(self, record):
        _writeFile(self._name, self.format(record))


Handler = StreamHandler
RotatingFileHandler = TimedRotatingFileHandler = FileHandler
handlers = _scope()


class Logger(_Filtering):
    def __init__(self, name):
        self.name, self.handlers, self.propagate, self.disabled = name, [], True, False

    def addHandler(self, handler):
        self.handlers.append(handler)

    def log(self, level, msg, *args, exc_info=None, **named):
        record = LogRecord(self.name, f"{msg} {named}" if named and "extra" not in named else msg, args, exc_info and _traceback())
        if self.disabled or level < (self.level or root.level) or not self._passes(record):
            return
        above = root.handlers if self.propagate and self is not root else []
        for handler in [*self.handlers, *above] or [StreamHandler()]:
            if level >= handler.level and handler._passes(record):
                handler.emit(record)

    debug = lambda self, *given, **named: self.log(DEBUG, *given, **named)
    info = success = lambda self, *given, **named: self.log(INFO, *given, **named)
    warning = warn = lambda self, *given, **named: self.log(WARNING, *given, **named)
    error = critical = lambda self, *given, **named: self.log(ERROR, *given, **named)
    exception = lambda self, *given, **named: self.log(ERROR, *given, exc_info=True)


root, logger, _loggers = Logger("root"), Logger("loguru"), {}
root.level, logger.level = WARNING, DEBUG
debug, info, warning, warn, error, critical, exception = root.debug, root.info, root.warning, root.warning, root.error, root.critical, root.exception


def getLogger(name=None):
    return _loggers.setdefault(name, Logger(name)) if name else root


def get_logger(*given):
    return logger


def basicConfig(level=None, handlers=None, filename=None, force=False, **named):
    if force or not root.handlers:
        root.handlers = [*handlers] if handlers else [FileHandler(filename) if filename else StreamHandler()]
        root.setLevel(level or WARNING)
