"""A parser gives what the next step can use, or one line that names the file. See docs/contributor.md."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from banwu.errors import FileError
from tests.fuzz.limits import LONG, capped
from tests.fuzz.mutation import damaged
from tests.fuzz.targets import TARGETS, make_samples


def refusal(samples, name, content):
    """None if the target took it. The file of a case that fails stays beside the samples."""
    (path := samples / f"damaged-{name}").write_bytes(content)
    with tempfile.TemporaryDirectory(dir=samples) as state, capped():
        try:
            TARGETS[name](path, Path(state))
        except FileError as error:
            if isinstance(error.__cause__, MemoryError):
                raise
            return str(error)
    return None


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    make_samples(folder := tmp_path_factory.mktemp("fuzz"))
    return folder


@pytest.mark.parametrize("name", TARGETS)
def test_a_whole_sample_is_taken(samples, name):
    assert refusal(samples, name, (samples / name).read_bytes()) is None


@pytest.mark.timeout(0 if LONG else None)
@pytest.mark.parametrize("name", TARGETS)
@settings(
    max_examples=LONG or 15, derandomize=not LONG, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
)
@given(random=st.randoms(use_true_random=True))
def test_a_damaged_file_is_used_or_refused_in_one_line(samples, name, random):
    if line := refusal(samples, name, damaged((samples / name).read_bytes(), random)):
        assert len(line.splitlines()) == 1
        assert len(line) < 1000
