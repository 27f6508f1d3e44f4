"""Runs the code of its second argument on replies from the URL in its first. Reports go to stderr."""
import json
import runpy
import sys
from urllib.request import urlopen

base, code, probe = sys.argv[1:]
if probe:
    sys.path.append(probe + "/python/_runtime")
    import replies

    replies.install(lambda fact: print(json.dumps(fact), file=sys.stderr))


def fetch(path="/things"):
    return urlopen(base + path).read()


try:
    runpy.run_path(code, {"fetch": fetch, "get": lambda *path: json.loads(fetch(*path))})
except Exception as error:
    print(error)
    sys.exit(1)
