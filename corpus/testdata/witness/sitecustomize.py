# Sets the date of a Python server, and fires its timers at once. witness_test.go describes the variables.
import os
import time

real_time = time.time
offset = time.mktime((*map(int, os.environ["WITNESS_DATE"].split("-")), 12, 0, 0, 0, 0, 0)) - real_time()
time.time = lambda: real_time() + offset

if "WITNESS_LATE" in os.environ:
    import threading

    threading.Timer.start = lambda self: self.function(*self.args, **self.kwargs)
