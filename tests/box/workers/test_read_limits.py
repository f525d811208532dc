from datetime import datetime

import pytest

from banwu.box.workers.read_limits import ReadCap, within


def test_the_read_cap_spaces_files_by_their_size(monkeypatch):
    monkeypatch.setattr("banwu.box.workers.read_limits.time", type("Stopped", (), {"monotonic": lambda: 100.0}))
    cap = ReadCap(10)
    assert [cap.wait_for(size) for size in (50e6, 10e6, 1)] == [0, 5, 6]


@pytest.mark.parametrize(
    ("hours", "hour", "quiet"),
    [
        ("", 20, True),
        ("03:00-11:00", 3, True),
        ("03:00-11:00", 11, False),
        ("22:00-6:00", 2, True),
        ("22:00-6:00", 12, False),
    ],
)
def test_quiet_hours_may_span_midnight(hours, hour, quiet):
    assert within(hours, datetime(2030, 1, 1, hour)) is quiet
