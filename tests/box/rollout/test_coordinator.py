import itertools
import shutil

import pytest

from banwu.box.rollout.coordinator import Coordinator
from banwu.box.rollout.messages import ORDER, PROGRESS, Progress
from banwu.box.rollout.plan import Halt, Trial
from banwu.box.rollout.report import halt_problem, rollout_report
from banwu.box.software.held import take_in
from banwu.box.venue.messages import Call, RoomReport, encoded_parts
from banwu.box.venue.news import NewsFeed
from banwu.box.venue.rooms import Rooms
from banwu.errors import BanwuError
from tests.stored.samples import STORED_0_2


class Hub:
    def __init__(self, state, clock):
        self.state, self.clock, self.serials = state, clock, itertools.count()
        self.lose_power()

    def lose_power(self):
        self.rooms = Rooms(self.state)
        self.news = NewsFeed(self.rooms)
        self.coordinator = Coordinator(self.state, self.rooms, self.news, self.clock)
        self.coordinator.advance()

    def call(self, name, stage="", version="0.2.0"):
        """Check in as that room, and return its order."""
        progress = Progress(rollout=self.coordinator.rollout.id, stage=stage, architecture="amd64")
        report = RoomReport(name=name, version=version, parts=encoded_parts({PROGRESS.name: progress}))
        room = self.rooms.note_call(Call(secret=name * 16, serial=next(self.serials), report=report), "")
        self.coordinator.advance()
        return ORDER.read(self.news.news_for(room).parts)


@pytest.fixture
def hub(state, clock, office):
    take_in(state, office.release("9.0.0"))
    return Hub(state, clock)


def test_a_hub_that_loses_power_still_waits_for_the_same_first_room(hub):
    assert hub.call("a") is None
    hub.coordinator.start("9.0.0", going_back=False)
    assert hub.call("a", "ready").may_install
    hub.lose_power()
    assert not hub.call("b", "ready").may_install
    assert not hub.coordinator.advance().may_install
    with pytest.raises(BanwuError, match="a is going first"):
        hub.coordinator.start("9.0.0", going_back=False)
    hub.call("a", "done", "9.0.0")
    hub.lose_power()
    assert hub.call("b", "ready").may_install


def test_a_first_room_has_half_an_hour_from_its_turn_and_is_then_named_with_a_cure(hub, clock):
    hub.coordinator.start("9.0.0", going_back=False)
    clock.now += 5000
    hub.call("a", "ready")
    clock.now += 1800
    assert not hub.call("b", "ready").stopped
    clock.now += 1
    assert hub.call("b", "ready").stopped
    hub.lose_power()
    problem = halt_problem(hub.coordinator.rollout)
    assert "a went first and did not come back within 30 minutes" in problem.what
    assert "power" in problem.fix


def test_a_stop_outlasts_a_restart_and_hurry_does_not(hub, clock):
    hub.coordinator.start("9.0.0", going_back=False)
    hub.coordinator.hurry()
    assert hub.call("a").hurried
    clock.now += 3600
    assert not hub.call("a").hurried
    hub.coordinator.hurry()
    hub.coordinator.stop()
    hub.lose_power()
    order = hub.call("a", "ready")
    assert (order.stopped, order.hurried, order.may_install) == (True, False, False)


def test_going_back_names_its_boxes_so_that_a_later_newcomer_is_left_alone(hub):
    with pytest.raises(BanwuError, match="none can go back"):
        hub.coordinator.start("9.0.0", going_back=True)
    hub.call("a", version="9.1.0")
    hub.coordinator.start("9.0.0", going_back=False)
    assert hub.call("a", version="9.1.0").back_from == ""
    hub.coordinator.start("9.0.0", going_back=True)
    assert [hub.call(name, version="9.1.0").back_from for name in "ab"] == ["9.1.0", ""]


def test_only_a_release_that_the_hub_holds_is_rolled_out(hub):
    with pytest.raises(BanwuError, match=r"holds no release 9\.9\.9"):
        hub.coordinator.start("9.9.9", going_back=False)
    assert not hub.coordinator.has_ever_started()


def test_a_room_on_the_new_version_is_not_done_until_it_says_so(hub):
    hub.coordinator.start("9.0.0", going_back=False)
    hub.call("a", version="9.0.0")
    assert rollout_report(hub.coordinator.rollout, hub.coordinator.rooms(), hurried=False).stages == {"pending": 1}


def test_a_later_rooms_failure_stops_nobody_and_heads_the_list(hub):
    hub.coordinator.start("9.0.0", going_back=False)
    for name, stage, version in [("a", "ready", "0.2.0"), ("a", "done", "9.0.0"), ("z", "failed", "0.2.0")]:
        hub.call(name, stage, version)
    assert hub.call("b", "ready").may_install
    hub.call("b", "done", "9.0.0")
    report = rollout_report(hub.coordinator.rollout, hub.coordinator.rooms(), hurried=False)
    assert (report.state, report.stages, report.boxes[0].name) == ("failed", {"failed": 1, "done": 2}, "z")


def test_a_hub_carries_on_with_the_rollout_that_release_0_2_has_stored(state, clock):
    shutil.copy(STORED_0_2 / "rollout/rollout.json", state)
    rollout = Hub(state, clock).coordinator.rollout
    assert (rollout.version, rollout.back_from, rollout.proven) == ("9.0.0", {"hub": "9.1.0"}, ("amd64",))
    assert (rollout.trial, rollout.halt) == (Trial(3, "a1b2", "208", "arm64"), Halt("operator"))
