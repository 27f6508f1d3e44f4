"""time and datetime. A date is its time in milliseconds."""


def time():
    return _decidedBy("clock", "seconds")


def monotonic():
    return _decidedBy("wait", "seconds")


def sleep(seconds):
    _waited(seconds * 1000)


perf_counter, time_ns = monotonic, time


def timedelta(days=0, seconds=0, minutes=0, hours=0, weeks=0, **named):
    return ((((weeks * 7 + days) * 24 + hours) * 60 + minutes) * 60 + seconds) * 1000


class datetime(_computing()):
    def __init__(self, year, month=1, day=1, *given, **named):
        self._time = _date(f"{year}-{month}-{day}")

    @classmethod
    def _at(cls, time):
        date = cls(0)
        date._time = time
        return date

    @classmethod
    def now(cls, *given, **named):
        return cls._at(_decidedBy("clock"))

    @classmethod
    def fromisoformat(cls, text):
        return cls._at(_date(text))

    @classmethod
    def fromtimestamp(cls, seconds, *given, **named):
        return cls._at(seconds * 1000 if _isKnown(seconds) else _decidedBy("clock"))

    def date(self, *given, **named):
        return self

    def timestamp(self):
        return self._time / 1000

    def __str__(self, *given, **named):
        return _mixed(self._time)

    def weekday(self):
        return _decidedBy("clock", "weekday from Monday")

    year = property(lambda self: _decidedBy("clock", "year"))
    month = property(lambda self: _decidedBy("clock", "month"))
    day = property(lambda self: _decidedBy("clock", "day"))
    hour = property(lambda self: _decidedBy("clock", "hour"))
    tm_year, tm_mon, tm_mday, tm_hour, tm_wday = year, month, day, hour, property(weekday)
    today = utcnow = now
    replace = astimezone = date
    isoformat = strftime = __str__


date = datetime
localtime = gmtime = datetime.now
