import os
import subprocess
import sys
from pathlib import Path

from banwu.stage.pages import BUILT

WEB = BUILT.parent


def test_the_pages_types_are_those_of_the_api(program):
    with_this_python = os.environ | {"PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])}
    command = [program("npm"), "run", "--silent", "types:print"]
    current = subprocess.check_output(command, cwd=WEB, env=with_this_python, encoding="utf-8")
    committed = (WEB / "src" / "box" / "schema.d.ts").read_text("utf-8")
    assert committed == current, "the API has changed: with .venv active, run `npm run types` in appliance/banwu/web"
