"""Randomness that depends on the seed alone. OpenSSL has its own, so TLS is as it was."""
import _random
import os
import posix
import sys

from . import channel, patch

source = _random.Random(0)


def seed(process):
    """Gives each process of a run its own numbers."""
    identity = ascii([channel.settings["seed"], process, sys.argv[0]])
    source.seed(int.from_bytes(identity.encode(), "little"))


def urandom(size):
    if size < 0:
        raise ValueError("negative argument not allowed")
    return source.getrandbits(8 * size).to_bytes(size, "little")


def install():
    for module in os, posix:
        patch.replace(module, "urandom", urandom, guard=True)
        if hasattr(module, "getrandom"):
            patch.replace(module, "getrandom", lambda size, flags=0: urandom(size), guard=True)
    patch.on_import("random", change_random)
    patch.on_import("uuid", change_uuid)
    patch.on_import("_ssl", lambda ssl: patch.replace(ssl, "RAND_bytes", urandom))


def change_random(random):
    real_seed, draw = random.Random.seed, random.random
    chosen = False  # whether the program chose the seed, and so expects certain numbers
    sides = []

    def seed(self, a=None, version=2):
        nonlocal chosen
        if self is random._inst:
            chosen = a is not None
        real_seed(self, source.getrandbits(128) if a is None else a, version)

    def squeezed():
        """Of each eight draws, one is very near 0 and one very near 1, so that what happens once in a thousand calls shows."""
        if not sides:
            sides.extend(range(8))
            sides.sort(key=lambda _: source.random())
        number, side = draw(), None if chosen else sides.pop()
        return number * 1e-6 if side == 0 else 1 - 1e-6 * (1.000001 - number) if side == 1 else number

    random.Random.seed = seed
    random.seed = random._inst.seed
    random.seed()
    os.register_at_fork(after_in_child=random.seed)
    random._urandom = os.urandom
    patch.replace(random, "random", squeezed, guard=True)


def change_uuid(uuid):
    """uuid1 would ask a C library for the time, and programs for a network address."""
    uuid._generate_time_safe = None
    uuid._node = source.getrandbits(48) | 1 << 40
