import shutil
from concurrent.futures import Future

import msgspec
import pytest
from msgspec.structs import replace

from banwu.box.rollout.messages import Order, Progress, reason_of
from banwu.box.rollout.report import unable_problem
from banwu.box.rollout.upgrader import FILE_NAME, Upgrader
from banwu.box.software.attempts import REQUEST, attempts
from banwu.box.software.held import FOLDER, take_in
from banwu.box.software.system import running_version, upgrade_folder
from banwu.box.venue.messages import LARGEST_PART
from banwu.errors import BanwuError
from banwu.messages import Message
from tests.box.software.releases import answer_as_root
from tests.stored.samples import STORED_0_2

GO = Order(rollout="r", version="9.0.0", may_install=True)


class Room:
    def __init__(self, state, clock):
        self.state, self.clock, self.idle_seconds, self.fetches = state, clock, 900, []
        self.restart()

    def restart(self):
        self.upgrader = Upgrader(self.state, lambda: self.idle_seconds, self.fetch, self.clock)

    def fetch(self, _version):
        self.fetches.append(Future())
        return self.fetches[-1]

    def stage(self, order=GO):
        self.upgrader.follow(order)
        return self.upgrader.progress.stage


@pytest.fixture
def room(state, clock, office):
    take_in(state, office.release(GO.version))
    return Room(state, clock)


@pytest.mark.parametrize(("order", "seconds"), [(GO, 900), (replace(GO, hurried=True), 20)])
def test_a_box_installs_after_its_idle_time_and_no_sooner(room, order, seconds):
    room.idle_seconds = seconds - 1
    assert (room.stage(order), attempts(room.state)) == ("waiting", [])
    room.idle_seconds = seconds
    assert room.stage(order) == room.stage(order) == "installing"
    assert len(attempts(room.state)) == 1


def test_a_song_that_begins_as_the_box_decides_stops_the_request(room):
    readings = iter([900, 0])
    Upgrader(room.state, lambda: next(readings), None).follow(GO)
    assert attempts(room.state) == []


def test_a_song_or_a_stop_while_root_prepares_puts_the_install_off_and_is_no_failure(room):
    room.stage()
    answer_as_root(room.state, "preparing")
    room.idle_seconds += 60
    assert not room.upgrader.puts_off_install(GO)
    assert room.upgrader.puts_off_install(replace(GO, stopped=True))
    room.idle_seconds = 30
    assert room.upgrader.puts_off_install(GO)
    answer_as_root(room.state, "refused", "software_put_off")
    assert room.stage() == "waiting"
    room.idle_seconds = 900
    assert room.stage() == "installing"


def test_a_trial_that_was_declined_stays_declined_after_a_restart(room):
    room.idle_seconds = 0
    room.stage(replace(GO, trial=1))
    room.restart()
    room.idle_seconds = 900
    assert (room.stage(replace(GO, trial=1)), room.upgrader.progress.declined) == ("ready", 1)
    assert room.stage(replace(GO, trial=2)) == "installing"


def test_a_failure_is_reported_and_is_tried_again_only_by_a_new_rollout(room):
    room.stage()
    answer_as_root(room.state, "returned", "software_damaged", "banwu.deb")
    room.restart()
    room.clock.now += 1e6
    assert room.stage() == "failed"
    assert room.upgrader.progress.reason.what.en.startswith("banwu.deb is damaged")
    assert room.stage(replace(GO, rollout="another")) == "installing"


@pytest.mark.parametrize(("trial", "stages"), [(0, ["installing", "failed"]), (1, ["failed", "failed"])])
def test_after_one_power_cut_a_box_tries_again_unless_it_went_first(room, trial, stages):
    order = replace(GO, trial=trial)
    room.stage(order)
    for stage in stages:
        answer_as_root(room.state, "returned", "software_interrupted")
        room.restart()
        assert room.stage(order) == stage


def test_a_box_goes_back_only_from_the_version_that_it_was_asked_to_leave(room, office, monkeypatch):
    monkeypatch.setattr("banwu.box.software.system.version", lambda _: "9.1.0")
    running_version.cache_clear()
    try:
        assert room.stage() == room.stage(replace(GO, back_from="9.0.5")) == "left"
        assert room.stage(replace(GO, back_from="9.1.0")) == "installing"
    finally:
        running_version.cache_clear()
    assert (room.state / FOLDER / REQUEST).read_text().endswith("9.0.0 backwards\n")


def test_a_rollout_does_not_undo_a_return_by_hand(room):
    room.stage()
    answer_as_root(room.state, "installed")
    room.stage()
    room.restart()
    assert (room.stage(), len(attempts(room.state))) == ("left", 1)


def test_a_fetch_that_fails_is_tried_again_ever_less_often(room):
    order = replace(GO, version="9.9.9")
    for count, wait in enumerate([10, 20, 40], 1):
        assert (room.stage(order), room.stage(order), len(room.fetches)) == ("fetching", "fetching", count)
        room.fetches[-1].set_exception(BanwuError(Message("release_not_on_hub", version="9.9.9", architecture="arm64")))
        room.upgrader.follow(order)
        room.clock.now += wait - 1
        assert room.stage(order) == "unable"
        room.clock.now += 1
    assert "stick" in unable_problem(order, room.upgrader.progress).fix
    assert unable_problem(replace(order, stopped=True), room.upgrader.progress) is None


def test_a_box_without_the_package_or_its_memory_says_so_and_installs_nothing(room):
    (room.state / FILE_NAME).mkdir()
    assert room.stage() == "unable"
    (room.state / FILE_NAME).rmdir()
    upgrade_folder().rmdir()
    assert (room.stage(), room.upgrader.progress.reason.code) == ("unable", "software_not_packaged")
    assert attempts(room.state) == []


def test_the_longest_reason_fits_in_a_check_in():
    reason = reason_of(Message("software_architecture", Message("detail", text="𠀀" * 999), detail="𠀀" * 999))
    reason = replace(reason, what=reason.fix)
    assert len(msgspec.msgpack.encode(Progress(rollout="r" * 120, reason=reason))) <= LARGEST_PART


def test_a_box_remembers_what_release_0_2_has_stored(room):
    shutil.copy(STORED_0_2 / "rollout/upgrade.json", room.state)
    assert (room.stage(replace(GO, rollout="0f1e")), room.upgrader.progress.declined) == ("left", 2)
