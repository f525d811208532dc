"""The judge in ../shared/tools, which shares no code with banwu."""

import importlib.util
import json
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from types import ModuleType

from banwu import export
from banwu.choreo.dance import Dance
from banwu.music.analysis import Analysis

SHARED = Path(__file__).parents[2] / "shared"
SONGS = sorted(SHARED.glob("data/music/songs/*/song.opus"))


@cache
def judge() -> ModuleType:
    spec = importlib.util.spec_from_file_location("judge", SHARED / "tools" / "judge.py")
    assert spec
    assert spec.loader
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def as_judged(dance: Dance, analysis: Analysis):
    with tempfile.TemporaryDirectory() as folder:
        export(dance, Path(folder, "dance.bvh"))
        joints, frame_time = judge().read_bvh(Path(folder, "dance.bvh"))
    return judge().Dance({name: places / 100 for name, places in joints.items()}, frame_time, analysis.summary())


def verdict(dance: Dance, analysis: Analysis) -> tuple[dict[str, float | None], dict[str, str]]:
    """Each check's figure on the exported BVH, and the group of each check that fails."""
    seen = as_judged(dance, analysis)
    checks = {check.measure.__name__: check for check in judge().CHECKS}
    figures = {name: check.figure(seen) for name, check in checks.items()}
    failed = {n: c.group for n, c in checks.items() if figures[n] is not None and not c.low <= figures[n] <= c.high}
    return figures, failed


def unlifelike(dance: Dance, analysis: Analysis) -> dict[str, float]:
    """The figures by which lifelike.py finds the dance unlike a person's."""
    with tempfile.TemporaryDirectory() as folder:
        bvh, summary = Path(folder, "dance.bvh"), Path(folder, "song.json")
        export(dance, bvh)
        summary.write_text(json.dumps(analysis.summary()))
        command = [sys.executable, "-B", SHARED / "tools" / "lifelike.py", bvh, summary, "--json"]
        found = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    return {name: found["figures"][name] for name in found["failed"]}
