"""Puts each wait with a time-out on our clock. Event loops wait in the module select, so they need nothing more."""
import _signal
import os
import sys
import time
from _thread import allocate_lock

from . import clock, patch


def install():
    patch.replace(time, "sleep", sleep, guard=True)
    patch.on_import("threading", change_threading)
    patch.on_import("select", change_select)
    patch.on_import("subprocess", change_subprocess)
    patch.on_import("signal", change_signal)


def is_timed(seconds):
    """Other values mean no wait, no end or a mistake, which the real function knows how to treat."""
    return seconds is not None and 0 < seconds < 9e9 and not sys.is_finalizing()


class Waiter:
    """Blocks a thread until it is released, or the time is up."""

    def __init__(self):
        self.released = False
        self.lock = allocate_lock()
        self.lock.acquire()

    def release(self):
        self.released = True
        self.wake()

    def wake(self):
        try:
            self.lock.release()
        except RuntimeError:
            pass  # both happened at once

    def wait(self, seconds):
        clock.after(seconds, self.wake)
        try:
            self.lock.acquire()
        finally:
            clock.cancel(self.wake)


def sleep(seconds):
    if is_timed(seconds) and seconds > 0.001:
        return Waiter().wait(seconds)
    if seconds:
        clock.reads += 100  # a loop of short sleeps is polling the clock too
    clock.real_sleep(seconds)


def change_threading(threading):
    """Events, timers, queues, semaphores and futures all wait on a Condition."""
    real = threading.Condition.wait

    def wait(self, timeout=None):
        if not is_timed(timeout) or not self._is_owned():
            return real(self, timeout)
        waiter = Waiter()
        self._waiters.append(waiter)
        state = self._release_save()
        try:
            waiter.wait(timeout)
        finally:
            self._acquire_restore(state)
            if waiter in self._waiters:
                self._waiters.remove(waiter)
        return waiter.released

    threading.Condition.wait = wait
    threading._time = time.monotonic  # a .pth file may have imported it before us


class Bell:
    """A file descriptor that can be read once the time is up."""

    def __init__(self, seconds):
        self.reader, self.writer = os.pipe()
        clock.after(seconds, self.ring)

    def ring(self):
        try:
            os.write(self.writer, b".")
        except OSError:
            pass  # the wait has just ended
        os.close(self.writer)

    def __enter__(self):
        return self.reader

    def __exit__(self, *error):
        if clock.cancel(self.ring):
            os.close(self.writer)
        os.close(self.reader)


def change_select(module):
    real = module.select

    def select(readers, writers, others, timeout=None):
        if not is_timed(timeout):
            return real(readers, writers, others, timeout)
        with Bell(timeout) as bell:
            readers, writers, others = real([*readers, bell], writers, others)
        return [reader for reader in readers if reader != bell], writers, others

    patch.replace(module, "select", select)
    change_poll(type(module.poll()), 0.001, module.POLLIN)
    change_poll(module.epoll, 1, module.EPOLLIN)


def change_poll(kind, unit, readable):
    real = kind.poll

    def poll(self, timeout=None, *rest, **named):
        if timeout != 0:
            clock.reads = 0  # an event loop reads the clock at every turn, but one that waits is not polling it
        if timeout is None or not is_timed(timeout * unit):
            return real(self, timeout, *rest, **named)
        with Bell(timeout * unit) as bell:
            self.register(bell, readable)
            try:
                return [event for event in real(self, None, *rest, **named) if event[0] != bell]
            finally:
                self.unregister(bell)

    patch.force(kind, "poll", poll)


def change_subprocess(subprocess):
    """The real wait sleeps until the child has gone, so the time that passed would depend on a race."""
    real = subprocess.Popen._wait

    def wait(self, timeout):
        if self.returncode is not None or not is_timed(timeout):
            return real(self, timeout)
        try:
            child = os.pidfd_open(self.pid)
        except (AttributeError, OSError):
            return real(self, timeout)
        try:
            ended = subprocess.select.select([child], [], [], timeout)[0]
        finally:
            os.close(child)
        if not ended:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return real(self, None)

    subprocess.Popen._wait = wait


def change_signal(signal):
    real = signal.setitimer
    period = 0

    def ring():
        if period:
            clock.after(period, ring)
        os.kill(os.getpid(), _signal.SIGALRM)

    def setitimer(which, seconds, interval=0):
        nonlocal period
        if which != signal.ITIMER_REAL:
            return real(which, seconds, interval)
        before = (clock.timers.pop(ring, clock.now) - clock.now) / 1000, period
        period = interval
        if seconds:
            clock.after(seconds, ring)
        return before

    patch.replace(signal, "setitimer", setitimer)
    patch.replace(signal, "alarm", lambda seconds: -int(-setitimer(signal.ITIMER_REAL, seconds)[0] // 1))
