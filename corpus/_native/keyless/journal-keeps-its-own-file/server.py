# A journal with no network. It keeps what the user writes in a private file of its own, and counts its starts.
#
#case:label none
#case:unset DEMO_SECRET
import json
import os
import sys
import uuid
from datetime import datetime, timezone
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from minimcp import Server

FOLDER = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "daybook"
FILE = FOLDER / "journal.json"
server = Server("daybook", "0.5.2")


def save():
    FOLDER.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = FILE.with_suffix(".tmp")
    draft.write_text(json.dumps(journal))
    draft.replace(FILE)


@server.tool
def add_entry(text: str):
    """Add an entry to your journal, which stays on this machine."""
    entry = {"id": uuid.uuid4().hex, "at": datetime.now(timezone.utc).isoformat(), "text": text}
    journal["entries"].append(entry)
    save()
    return entry


@server.tool
def search_entries(word: str):
    """Find the latest entries that have a word."""
    return [entry for entry in journal["entries"] if word.lower() in entry["text"].lower()][-10:]


journal = json.loads(FILE.read_text()) if FILE.exists() else {"starts": 0, "entries": []}
journal["starts"] += 1
save()
print(f"start {journal['starts']}, {len(journal['entries'])} entries", file=sys.stderr)
server.run()
