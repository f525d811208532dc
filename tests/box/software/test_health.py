"""The health check, on a real box."""

import pytest

from banwu.box.decisions.songs import Change, decide
from banwu.box.decisions.store import Store
from banwu.box.software import health, trial
from banwu.box.software.attempts import ask_install
from banwu.box.software.health import check_health
from banwu.box.software.held import take_in
from banwu.box.software.system import running_version
from banwu.errors import BanwuError
from tests.box.software.releases import answer_as_root
from tests.box.software.test_settling import FIRST, run_sql
from tests.running_box import running_box


def test_a_box_is_healthy_only_as_the_right_version_with_its_decisions_and_tells_of_a_return(
    office, tmp_path, songs, monkeypatch
):
    monkeypatch.setattr(health, "STEADY_SECONDS", 0)
    with running_box(tmp_path) as box:
        check_health(box.state, running_version())
        assert box.get("/api/status")["library"]["songs"] == 0
        with pytest.raises(BanwuError, match=r"and not 9\.0\.0"):
            check_health(box.state, "9.0.0")

        take_in(box.state, office.release("9.0.0"))
        ask_install(box.state, "9.0.0")
        answer_as_root(box.state, "returned", "software_unhealthy", "no frames")
        assert "9.0.0 has failed: the release failed its health check: no frames" in box.problems()["box"]

        decide(Store(box.state), Change(FIRST, {"style": "rock"}))
        run_sql(box.state / "labels.sqlite", "PRAGMA user_version = 99")
        with pytest.raises(BanwuError, match=r"labels\.sqlite"):
            check_health(box.state, running_version())


def test_the_plain_dance_that_stands_in_for_a_broken_choreographer_is_no_pass(monkeypatch):
    monkeypatch.setattr("banwu.box.workers.tasks.choreograph", lambda *_, **__: 1 / 0)
    with pytest.raises(BanwuError, match="no dance of its own"):
        trial.dance_trial_song(None)
