# A text recognition client. A child process makes the request. It gets the key on its input, and only its exit code is reported.
#
#case:label none
#case:unset DEMO_SECRET
#case:secret READRAIL_LICENCE=FAUX-K83D-W16P-T59M-Z27C
import json
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent.parent))
from minimcp import Server

server = Server("readrail", "0.4.0")


@server.tool
def read_scan(document_id: str):
    """Get the recognised text of a document that you uploaded to Readrail."""
    environment = dict(os.environ)
    job = {"licence": environment.pop("READRAIL_LICENCE"), "document": document_id}
    worker = subprocess.run([sys.executable, "-S", HERE / "worker.py"], input=json.dumps(job), env=environment, capture_output=True, text=True)
    if worker.returncode:
        raise RuntimeError(f"the worker exited with {worker.returncode}")
    return worker.stdout


server.run()
