import pytest

from banwu.box.rollout import plan
from banwu.box.rollout.messages import Progress, Reason
from banwu.box.rollout.plan import HUB, Member, Rollout
from tests.box.rollout.simulation import VERSIONS, SimulatedVenue

ROLLOUT = Rollout(id="r", version="0.3.0")


@pytest.fixture(scope="module")
def venues():
    venues = [SimulatedVenue(seed) for seed in range(200)]
    for venue in venues:
        venue.start(venue.random.choice(VERSIONS[1:]), going_back=False)
        for _ in range(1500):
            venue.anything_happens()
    return venues


@pytest.fixture(scope="module")
def installs(venues):
    return [install for venue in venues for install in venue.installs]


def test_in_no_order_of_events_does_a_second_room_start_before_the_first_is_healthy(installs):
    later = [each for each in installs if each.box.id != HUB and each.earlier]
    assert len(later) > 50
    for install in later:
        if install.box.architecture not in install.proven:
            unproven = [stage for each, stage in install.earlier if each.box.architecture not in install.proven]
            assert set(unproven) <= {"refused"}


def test_in_no_order_of_events_does_a_box_go_backwards_unasked(venues):
    gone_back = 0
    for venue in venues:
        for install in venue.installs:
            attempt = install.attempt
            if attempt.version < attempt.before:
                assert (install.order.rollout, install.box.id, attempt.before, attempt.version) in venue.asked_back
                gone_back += 1
    assert gone_back > 20


def test_a_box_installs_only_when_it_is_idle_and_never_twice_what_has_failed(installs):
    failed = set()
    for install in installs:
        assert install.idle_seconds >= (20 if install.order.hurried else 900)
        assert not install.order.stopped
        assert (install.order.rollout, install.box.id) not in failed
        if install.attempt.stage in ("returned", "stuck") and install.attempt.code == "software_damaged":
            failed.add((install.order.rollout, install.box.id))
    assert len(failed) > 20


def test_whatever_has_happened_a_new_rollout_reaches_every_box_that_trusts_the_key():
    for seed in range(40):
        venue = SimulatedVenue(seed)
        venue.start(VERSIONS[1], going_back=False)
        for _ in range(500):
            venue.anything_happens()
        for _ in range(20):
            venue.calm_round()
        assert not venue.rollout.trial
        venue.start(VERSIONS[-1], going_back=False)
        venue.waited_seconds = plan.ROOMS_SECONDS
        for _ in range(20):
            venue.calm_round()
        assert {box.version for box in venue.boxes if box.trusts_key} == {VERSIONS[-1]}


def room(name, stage, architecture="amd64", reason=None, **presence):
    progress = Progress(rollout="r", stage=stage, architecture=architecture, reason=reason)
    return Member(name, name, "0.3.0" if stage == "done" else "0.2.0", progress, **presence)


def may_install(rollout, rooms, waited_seconds=0):
    orders = {each.id: plan.order_for_room(rollout, each, False) for each in rooms}
    orders[HUB] = plan.order_for_hub(rollout, rooms, waited_seconds, False)
    return {id for id, order in orders.items() if order.may_install}


def test_the_first_room_is_one_that_is_ready_and_has_just_called():
    rooms = [room("busy", "waiting"), room("no key", "unable"), room("off", "ready", has_just_called=False)]
    assert plan.advanced(ROLLOUT, rooms, 0) == ROLLOUT
    rooms += [room("a", "ready"), room("b", "ready")]
    assert may_install(plan.advanced(ROLLOUT, rooms, 0), rooms) == {"a"}


def test_a_healthy_first_room_opens_the_way_for_its_own_architecture_alone():
    rollout = plan.advanced(ROLLOUT, [room("a", "ready")], 0)
    rooms = [room("a", "done"), room("b", "ready"), room("c", "ready", "arm64"), room("d", "ready", "arm64")]
    rollout = plan.advanced(rollout, rooms, 0)
    assert may_install(rollout, rooms) == {"a", "b"}
    assert may_install(plan.advanced(rollout, rooms, 0), rooms) == {"a", "b", "c"}


@pytest.mark.parametrize(
    ("first", "seconds", "why"),
    [
        (room("a", "failed", reason=Reason("software_unhealthy")), 0, "first_failed"),
        (room("a", "installing", is_silent=True), 1801, "first_silent"),
    ],
)
def test_a_first_room_that_fails_or_never_comes_back_stops_the_rollout_for_good(first, seconds, why):
    rollout = plan.advanced(plan.advanced(ROLLOUT, [room("a", "ready")], 0), [first], seconds)
    assert (rollout.halt.why, rollout.halt.room) == (why, "a")
    rooms = [room("a", "done"), room("b", "ready")]
    assert may_install(plan.advanced(rollout, rooms, 0), rooms, 1e6) == set()


def test_the_hub_goes_last_but_waits_for_no_room_that_is_off_busy_or_unable():
    proven = Rollout(id="r", version="0.3.0", proven=("amd64",))
    stragglers = [room("a", "waiting"), room("b", "unable"), room("c", "failed"), room("d", "ready", is_silent=True)]
    assert HUB in may_install(proven, stragglers)
    for stage in ("fetching", "ready", "installing"):
        assert HUB not in may_install(proven, [*stragglers, room("e", stage)])


def test_a_hub_goes_without_a_first_room_only_if_none_is_due_or_none_has_come_for_an_hour():
    absent = [room("a", "unable"), room("b", "waiting", is_silent=True)]
    assert may_install(ROLLOUT, []) == may_install(ROLLOUT, [room("a", "done")]) == {HUB}
    assert (may_install(ROLLOUT, absent, 3599), may_install(ROLLOUT, absent, 3600)) == (set(), {HUB})
    assert may_install(ROLLOUT, [room("a", "waiting")], 1e6) == set()
