"""A clock that moves only when it is told to, and the timers that wait for it."""
import os
import time
from time import monotonic as real_monotonic, sleep as real_sleep

from . import channel, patch

START = channel.settings["start"]
UPTIME = 1_000_000  # what the monotonic clocks read at the start, in ms
MOST_READS = 5000

now = 0  # ms since the start
reads = 0  # since the last tick or wait
timers = {}  # a function -> when it is due. Whoever takes one out owns it, so no lock is needed.


def read():
    global reads
    reads += 1
    if reads > MOST_READS:  # so that a loop which polls the clock ends
        advance(now + 1)
    return now


def advance(to):
    global now
    now = max(now, to)
    for fire, due in sorted(timers.copy().items(), key=lambda timer: timer[1]):
        if due <= now and cancel(fire):
            fire()


def after(seconds, fire):
    timers[fire] = now + max(1, -int((0.001 - seconds * 1000) // 1))  # rounded up, but for a float's error


def cancel(fire):
    return timers.pop(fire, None) is not None


def tick(to):
    global reads
    reads = 0
    advance(int(to))
    for guard in patch.guarded[:]:
        module, name, real = guard
        if getattr(module, name, None) is real:
            patch.guarded.remove(guard)
            channel.report({"kind": "tampered", "what": module.__name__ + "." + name})
    channel.report({"kind": "next", "pid": os.getpid(), "at": min(timers.copy().values(), default=None)})


def run_free():
    zero = real_monotonic() - now / 1000
    while True:
        real_sleep(0.005)
        advance(int((real_monotonic() - zero) * 1000))


def wall():
    return (START + read()) / 1000


def install():
    channel.orders.update(tick=tick, free=run_free)
    for name, zero in ("time", START), ("monotonic", UPTIME), ("perf_counter", UPTIME), ("process_time", 0), ("thread_time", 0):
        replace_clock(name, zero)
    for name in "gmtime", "localtime", "ctime":
        default_to_now(name)
    strftime, asctime, localtime, info = time.strftime, time.asctime, time.localtime, time.get_clock_info
    patch.replace(time, "strftime", lambda layout, *when: strftime(layout, *when or [localtime()]))
    patch.replace(time, "asctime", lambda *when: asctime(*when or [localtime()]))
    patch.replace(time, "clock_gettime", lambda which: (zero_of(which) + read()) / 1000)
    patch.replace(time, "clock_gettime_ns", lambda which: (zero_of(which) + read()) * 1_000_000)
    # asyncio adds the resolution to the time to see what is due, and after some months a float loses a nanosecond.
    patch.replace(time, "get_clock_info", lambda name: type(info(name))(**{**vars(info(name)), "resolution": 1e-6}))
    patch.on_import("_datetime", change_datetime)


def zero_of(which):
    return START if which == time.CLOCK_REALTIME else UPTIME


def replace_clock(name, zero):
    patch.replace(time, name, lambda: (zero + read()) / 1000, guard=True)
    patch.replace(time, name + "_ns", lambda: (zero + read()) * 1_000_000, guard=True)


def default_to_now(name):
    real = getattr(time, name)
    patch.replace(time, name, lambda seconds=None: real(wall() if seconds is None else seconds))


def change_datetime(module):
    def now(cls, tz=None):
        return cls.fromtimestamp(wall(), tz)

    def utcnow(cls):
        return cls.now(module.timezone.utc).replace(tzinfo=None)

    def today(cls):
        return cls.fromtimestamp(wall())

    for kind, method in (module.datetime, now), (module.datetime, utcnow), (module.date, today):
        patch.force(kind, method.__name__, classmethod(method))
