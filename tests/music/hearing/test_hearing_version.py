"""A stored hearing is used for as long as `hearing_version` stays the same, so what is heard must stay the same too.

`heard/` has the hearings of a few made-up files, in a folder named after the version that heard them. If a change to
what is heard is meant, raise `REVISION` and run `python -m tests.music.hearing.test_hearing_version` to record
them anew.
"""

import shutil
import tempfile
from pathlib import Path

import numpy as np
import pytest

from banwu.music.hearing.hear import RANGES, Hearing, hearing_version
from banwu.music.song import listen
from banwu.music.synth.instruments import RATE
from tests.scores import write_score
from tests.songs import write_audio

HEARD = Path(__file__).parent / "heard"
SECONDS = 6
# The mean difference that is allowed, in stored steps. Int8 networks round differently on each kind of processor.
MEASURED = ("onset", "loudness", "chroma", "timbre")
MEASURED_TOLERANCE, NETWORK_TOLERANCE = 0.1, 2.0


def band():
    """Stereo int16: a chord on the left, and on the right a bass note and a hiss on each beat."""
    time = np.arange(SECONDS * RATE) / RATE
    decay = np.exp(-8 * (time % 0.5))
    chord = sum(np.sin(2 * np.pi * hz * time * np.where(time % 4 < 2, 1, 4 / 3)) for hz in (262, 330, 392))
    hiss = np.sin(np.arange(len(time)) ** 2 % 10007.0)
    drums = 2 * decay * np.sin(2 * np.pi * 65 * time) + decay**3 * hiss
    return (6000 * np.column_stack([chord, drums])).astype(np.int16)


FILES = {
    "stereo.flac": lambda path: write_audio(path, band(), tags={"lyrics": "[00:01.00]one\n[00:03.00]two"}),
    "second-track.mkv": lambda path: write_audio(path, 0 * band(), band()),
    "score.mid": lambda path: write_score(path, bars=3),
}
LOSSY = ("second-track.mkv",)  # made by an encoder, whose output may differ a little from release to release


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_heard_as_this_version_has_always_heard_it(name, tmp_path):
    recorded = HEARD / hearing_version() / f"{name}.hearing"
    assert recorded.exists(), "the version is new, so record its hearings"
    old, new = Hearing.from_bytes(recorded.read_bytes()), listen(FILES[name](tmp_path / name))
    advice = "what is heard has changed, so raise REVISION"
    assert (new.duration, new.warnings, new.enclosed) == (old.duration, old.warnings, old.enclosed), advice
    for array, (low, high) in RANGES.items():
        steps = np.abs(getattr(new, array) - getattr(old, array)).mean() * 255 / (high - low)
        is_exact = array in MEASURED and name not in LOSSY
        assert steps < (MEASURED_TOLERANCE if is_exact else NETWORK_TOLERANCE), f"{array}: {advice}"


def record():
    shutil.rmtree(HEARD, ignore_errors=True)
    folder = HEARD / hearing_version()
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        for name, write in FILES.items():
            (folder / f"{name}.hearing").write_bytes(listen(write(Path(scratch, name))).to_bytes())


if __name__ == "__main__":
    record()
