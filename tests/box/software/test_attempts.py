"""What a box asks root to install."""

import pytest

from banwu.box.software import attempts
from banwu.box.software.attempts import POWER_CUT, ask_install, last_attempt
from banwu.box.software.held import take_in
from banwu.box.software.refusal import SoftwareRefusal
from banwu.box.software.system import upgrade_folder
from tests.box.software.releases import answer_as_root


@pytest.fixture(autouse=True)
def running_5(office, state, monkeypatch):
    monkeypatch.setattr(attempts, "running_version", lambda: "5.0.0")
    for version in ("4.0.0", "10.0.0"):
        take_in(state, office.release(version))


def refusal_of(state, version, **options):
    before = last_attempt(state)
    with pytest.raises(SoftwareRefusal) as refused:
        ask_install(state, version, **options)
    assert last_attempt(state) == before
    return refused.value.code


def test_an_attempt_is_followed_from_its_request_to_its_end(state):
    assert last_attempt(state) is None
    asked = ask_install(state, "10.0.0")
    assert (last_attempt(state).id, last_attempt(state).stage) == (asked.id, "asked")
    answer_as_root(state, "checking")
    assert refusal_of(state, "10.0.0") == "software_busy"
    answer_as_root(state, "installed")
    assert last_attempt(state).finished
    assert last_attempt(state).cause is None


def test_a_box_goes_backwards_only_when_asked_to(state):
    assert refusal_of(state, "4.0.0") == "software_older"
    assert ask_install(state, "4.0.0", backwards=True).version == "4.0.0"


def test_only_a_held_release_of_another_version_is_asked_for(state):
    assert refusal_of(state, "5.0.0", backwards=True) == "software_already"
    assert refusal_of(state, "11.0.0") == "software_not_held"


def test_a_box_without_the_package_asks_nobody(state):
    upgrade_folder().rmdir()
    assert refusal_of(state, "10.0.0") == "software_not_packaged"


def test_a_release_that_failed_is_tried_again_only_when_asked(state):
    ask_install(state, "10.0.0")
    answer_as_root(state, "returned", "software_of_a_later_release", "no frames")
    assert "no frames" in str(last_attempt(state).cause)
    assert refusal_of(state, "10.0.0") == "software_failed_before"
    ask_install(state, "10.0.0", again=True)


def test_a_refusal_and_one_power_cut_are_no_failure_of_the_release_but_a_second_cut_is(state):
    for stage, code in (("refused", "software_disk"), ("returned", POWER_CUT), ("returned", POWER_CUT)):
        ask_install(state, "10.0.0")
        answer_as_root(state, stage, code)
    assert refusal_of(state, "10.0.0") == "software_failed_before"
