"""The probe for Python 3.9 and later.

It is compiled at every start, so it is small, and imports only modules written in C.
"""
from . import chance, channel, children, clock, waits


def steer():
    clock.install()
    waits.install()
    children.install()  # first, since it sets the seed, and a .pth file may have imported random already
    chance.install()
    channel.connect()


def observe():
    if channel.settings["level"] >= 2:
        from . import coverage, watch
        coverage.install()
        watch.install()
    if channel.settings["level"] >= 3:
        from . import replies
        replies.install(channel.report)
