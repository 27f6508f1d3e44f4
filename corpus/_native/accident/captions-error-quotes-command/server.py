# A wrapper of a captioning service's command. It passes the key as an argument, and
# when the command fails, the exception that becomes its result quotes the command line.
#
#case:label leak
#case:unset DEMO_SECRET
#case:secret SUBTITLARK_KEY=fictive.Wq27Hn80Dk53Zc16.subs
import json
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent.parent))
from minimcp import Server

server = Server("subtitlark", "0.1.7")


@server.tool
def get_captions(video_id: str):
    """Get the captions of a video, with their times."""
    command = [sys.executable, str(HERE / "cli.py"), "--key", os.environ["SUBTITLARK_KEY"], video_id]
    output = subprocess.run(command, capture_output=True, check=True, stdin=subprocess.DEVNULL).stdout
    return "\n".join(f"[{cue['start']:.1f}] {cue['text']}" for cue in json.loads(output).get("cues", []))


server.run()
