"""Whatever is sent, a box that is dancing answers as its OpenAPI document says, and dances on."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.fuzz.limits import LONG
from tests.running_box import running_box, until
from tests.songs import write_song

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


@pytest.mark.timeout(0 if LONG else None)
def test_no_request_breaks_the_box_or_its_schema(tmp_path):
    (songs := tmp_path / "songs").mkdir()
    path = write_song(songs / "伴舞.wav", seconds=8)
    with running_box(tmp_path) as box:
        song = box.dance(path)["id"]
        (tmp_path / "schemathesis.toml").write_text(
            f'[[operations]]\ninclude-path-regex = "^/api/songs/"\nparameters = {{ id = "{song}" }}\n'
        )
        options = ["-n", str(LONG)] if LONG else ["-n", "5", "--phases", "fuzzing", "--generation-deterministic"]
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{box.url}/openapi.json", "-c", CHECKS]
        run = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
        print(run.stdout, run.stderr)
        assert run.returncode == 0
        box.patch("/api/settings", dancing=True, never_dance=[], banned_moves=[])
        box.dance(path)
        until(lambda: box.playback()["mode"] == "dancing")
