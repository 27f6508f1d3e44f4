import asyncio, os, pathlib, shutil, subprocess, sys, traceback

os.getenv("BY_GETENV")
"BY_IN" in os.environ
os.environ["HOME"]
dict(os.environ), os.environ.copy(), {**os.environ}, list(os.environ.items())

os.path.exists("/missing/exists")
os.access("/missing/access", os.R_OK)
os.mkdir("/tmp/folder")
pathlib.Path("/tmp/folder/file").write_text("text")
os.system("echo a > /dev/null")
for attempt in (
    lambda: os.environ["BY_INDEX"],
    lambda: os.listdir("/missing/list"),
    lambda: open("/usr/file", "w"),
    lambda: asyncio.run(asyncio.to_thread(open, "/missing/thread")),
    lambda: subprocess.run(["no-such-program", "--flag"]),
    lambda: __import__("no_such_module"),
):
    try:
        attempt()
    except Exception:
        traceback.format_exc()  # which reads source files

try:
    open("/missing/read")
except OSError as error:
    # Before 3.11, a frame cannot leave itself out.
    assert len(traceback.extract_tb(error.__traceback__)) == 1 or sys.version_info < (3, 11)
print("rmtree", shutil.rmtree.avoids_symlink_attacks)
