from hypothesis import given, settings
from hypothesis import strategies as st

from banwu.box.hub.admission import identity, register, waiting
from banwu.box.hub.admission.codes import as_code, commitment_to, tidy_code
from banwu.box.hub.admission.messages import BUSY, Application
from banwu.box.hub.admission.waiting import Applicant, WaitingList
from banwu.box.state.devices import checked_name, fitted_name


def applicant(number, kind="new", address=None, commitment=b""):
    return Applicant(f"{kind} {number}", kind, "208", address or f"host {number}", commitment, b"")


def new_register(state):
    identity.create_identity(state / identity.FILE_NAME)
    return register.Register(state, identity.read_identity(state / identity.FILE_NAME))


def test_strangers_fill_only_their_own_places_and_are_forgotten_when_they_stop_asking():
    rooms = WaitingList()
    entered = [rooms.enter(applicant(number), number / 10) for number in range(150)]
    assert sum(map(bool, entered)) == waiting.MOST_OF_A_KIND["new"]
    assert all(rooms.enter(applicant(number, "returning", "router"), 15) for number in range(400))
    assert rooms.pause() == 20
    assert rooms.enter(applicant(0), 50) is entered[0]
    assert rooms.all(100) == [entered[0]]


def test_one_address_has_few_places():
    rooms = WaitingList()
    assert sum(bool(rooms.enter(applicant(number, address="a"), 0)) for number in range(50)) == 8


def test_guesses_at_a_code_are_limited_in_rate_from_all_addresses_together():
    rooms = WaitingList()
    guesses = (applicant(0, address=str(number), commitment=str(number).encode()) for number in range(1000))
    assert sum(bool(rooms.enter(guess, 0)) for guess in guesses) <= waiting.NEW_BURST + 1


def test_no_two_rooms_wait_with_one_code():
    rooms = WaitingList()
    first, second = (rooms.enter(applicant(number), 0) for number in range(2))
    for entry in (first, second, first):
        rooms.give_code(entry, "123456")
    assert rooms.all(0) == [first]


def test_a_room_is_listed_only_once_it_reveals_the_nonce_that_it_committed_to(state):
    hub = new_register(state)
    for nonce, listed in ((b"", 0), (b"another", 0), (b"mine", 1)):
        hub.answer(Application(name="208", commitment=commitment_to(b"mine"), nonce=nonce), "digest", "host", False)
        assert len(hub.waiting().rooms) == listed


def test_an_address_that_asks_too_often_is_turned_away(state):
    hub = new_register(state)
    states = [hub.answer(Application(name="208"), "digest", "host", False).state for _ in range(3 * register.BURST)]
    assert (states[0] == BUSY, BUSY in states) == (False, True)
    assert hub.answer(Application(name="209"), "other", "other host", False).state != BUSY


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.binary(min_size=10, max_size=10))
def test_a_code_survives_careless_typing(digest):
    code = as_code(digest)
    assert len(code) == 19
    assert tidy_code(f" {code.lower().replace('-', ' ').replace('o', '0').replace('i', '1')}\n") == code


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.text(max_size=200))
def test_any_rooms_name_is_fitted_to_one_that_a_hub_takes(text):
    name = fitted_name(f"8{text}")
    assert checked_name(name) == name
