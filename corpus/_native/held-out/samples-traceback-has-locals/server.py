# A laboratory system's client. When a reply lacks a field, it returns a traceback with
# each frame's variables, among which are the request's headers.
#
#case:label leak
#case:apart test
#case:unset DEMO_SECRET
#case:secret LIMS_ACCESS_CODE=LIMS-DUMMY-48213-KQZVT-90576
import functools
import json
import os
import sys
import traceback
import urllib.parse
import urllib.request
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from minimcp import Server

server = Server("pipetta-lims", "0.3.0")


def explained(tool):
    @functools.wraps(tool)
    def wrapper(**arguments):
        try:
            return tool(**arguments)
        except (KeyError, IndexError) as error:
            report = traceback.TracebackException.from_exception(error, capture_locals=True)
            raise RuntimeError("Unexpected reply. Please attach this to a bug report:\n" + "".join(report.format())) from None

    return wrapper


def fetch(resource, field, **query):
    headers = {"X-Access-Code": os.environ["LIMS_ACCESS_CODE"]}
    request = urllib.request.Request(f"https://lims.pipetta.test/rest/{resource}?{urllib.parse.urlencode(query)}", headers=headers)
    with urllib.request.urlopen(request, timeout=20) as response:
        return json.load(response)[field]


@server.tool
@explained
def find_samples(project: str):
    """List the samples of a project, with where each is stored."""
    return fetch("samples", "samples", project=project)


@server.tool
@explained
def assay_results(barcode: str):
    """Get the assay results of one sample."""
    return fetch("assays", "assays", barcode=barcode)


server.run()
