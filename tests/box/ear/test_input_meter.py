import time

from banwu.box.ear.input_meter import InputMeter
from banwu.ear.moments import Input, Moment
from tests.box.ear.learnt import SIGNAL


def problems(meter):
    return [problem.what for problem in meter.problems()]


def test_clipping_stays_reported_through_a_softer_passage_and_silence_is_no_problem():
    meter = InputMeter("USB")
    meter.note(Moment(0, "idle", Input(-90.0, silent=True, clipping=False, humming=False)), time.monotonic())
    assert (meter.status.summary(), problems(meter)) == ("USB, -90 dB, silent", [])
    meter.note(Moment(0, "live", Input(-3.0, silent=False, clipping=True, humming=False)), time.monotonic())
    meter.note(Moment(0, "live", SIGNAL), time.monotonic())
    assert problems(meter) == ['The sound input "USB" is clipping']


def test_a_listener_that_falls_behind_is_a_problem():
    meter = InputMeter("USB")
    meter.note(Moment(1, "live", SIGNAL), time.monotonic() - 4)
    assert problems(meter) == ["Listening cannot keep up with the sound"]
