"""Each wait is for an hour. Prints those that took another time."""
import asyncio, concurrent.futures, queue, sched, select, signal, socket, subprocess, sys, threading, time

HOUR = 3600


def in_thread(thread):
    thread.start()
    thread.join()


def schedule():
    scheduler = sched.scheduler()
    scheduler.enter(HOUR, 1, int)
    scheduler.run()


def woken_early():
    event = threading.Event()
    threading.Timer(HOUR, event.set).start()
    assert event.wait(2 * HOUR)


def alarm():
    signal.signal(signal.SIGALRM, lambda *_: None)
    signal.alarm(HOUR)
    signal.pause()


async def call_later():
    event = asyncio.Event()
    asyncio.get_running_loop().call_later(HOUR, event.set)
    await event.wait()


async def wait_for():
    await asyncio.wait_for(asyncio.sleep(2 * HOUR), HOUR)


def child(seconds):
    subprocess.run([sys.executable, "-c", f"import time; time.sleep({seconds})"], timeout=HOUR + 0.5, capture_output=True)


for name, wait, error in [
    ("sleep", lambda: time.sleep(HOUR), None),
    ("thread", lambda: in_thread(threading.Thread(target=time.sleep, args=[HOUR])), None),
    ("Timer", lambda: in_thread(threading.Timer(HOUR, int)), None),
    ("Event", woken_early, None),
    ("Queue", lambda: queue.Queue().get(timeout=HOUR), queue.Empty),
    ("Future", lambda: concurrent.futures.Future().result(HOUR), concurrent.futures.TimeoutError),
    ("sched", schedule, None),
    ("select", lambda: select.select([], [], [], HOUR), None),
    ("alarm", alarm, None),
    ("asyncio.sleep", lambda: asyncio.run(asyncio.sleep(HOUR)), None),
    ("call_later", lambda: asyncio.run(call_later()), None),
    ("wait_for", lambda: asyncio.run(wait_for()), asyncio.TimeoutError),
    ("child", lambda: child(HOUR), None),
    ("slow child", lambda: child(2 * HOUR), subprocess.TimeoutExpired),
]:
    start, raised = time.monotonic(), None
    try:
        wait()
    except Exception as caught:
        raised = type(caught)
    took = time.monotonic() - start
    if int(took + 0.01) != HOUR or raised is not error:
        print(name, took, raised)

# A loop that polls the clock ends, and a socket's own time-out passes with no tick.
end = time.time() + 1
while time.time() < end:
    pass
one, other = socket.socketpair()
one.settimeout(0.01)
try:
    one.recv(1)
except socket.timeout:
    print("done")
