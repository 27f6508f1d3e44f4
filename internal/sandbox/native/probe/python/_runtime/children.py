"""Brings the probe to child processes."""
import os

from . import chance, channel, clock, patch

ROOT = os.path.dirname(patch.FOLDER)
# Each variable that loads a probe, with the part that does so and what parts are joined by.
LOADERS = ("PYTHONPATH", patch.FOLDER, ":"), ("NODE_OPTIONS", f"--require {ROOT}/node/main.cjs", " ")
# A parent tells its child the time and a name in this variable, as in Node's probe. Unlike a pid, the name is the same in every run.
BIRTH = "NODE_RUNTIME_BIRTH"

name = os.environ.get(BIRTH, "0 0").partition(" ")[2]
count = 0  # of children


def install():
    chance.seed(name)
    os.register_at_fork(before=forking, after_in_child=forked)
    patch.on_import("subprocess", change_subprocess)
    for function in "execve", "posix_spawn", "posix_spawnp":
        change_start(function)


def forking():
    global count
    count += 1
    channel.hide_thread()


def forked():
    global name
    name += f".{count}"
    chance.seed(name)
    clock.timers.clear()  # the threads that waited for them are gone
    channel.connect()


def with_probe(given):
    global count
    count += 1
    env = {os.fsdecode(key): os.fsdecode(value) for key, value in (os.environ if given is None else given).items()}
    for key, part, joint in LOADERS:
        if ROOT not in env.get(key, ""):
            env[key] = part + joint + env[key] if env.get(key) else part
    return {"PYTHONHASHSEED": "0", **env, BIRTH: f"{clock.now} {name}.{count}"}


def change_subprocess(subprocess):
    real = subprocess.Popen._execute_child

    def execute(self, args, executable, preexec_fn, close_fds, pass_fds, cwd, env, *rest):
        return real(self, args, executable, preexec_fn, close_fds, pass_fds, cwd, with_probe(env), *rest)

    subprocess.Popen._execute_child = execute


def change_start(function):
    real = getattr(os, function)
    patch.replace(os, function, lambda path, argv, env, **named: real(path, argv, with_probe(env), **named))
