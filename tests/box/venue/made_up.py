"""Rooms that exist only as their calls."""

from banwu.box.venue.messages import Bilingual, Call, RoomProblem, RoomReport, encoded_parts
from banwu.box.venue.orders import STATE, RoomState
from banwu.terms import STYLES

FOLLOWING = RoomState(styles=list(STYLES))


def call_of(name, serial=0, seen="", run="", state=FOLLOWING, **report):
    report = RoomReport(name=name, parts=encoded_parts({STATE.name: state}), **report)
    return Call(secret=name.ljust(16), run=run, serial=serial, seen=seen, report=report)


def problem(code, en="it is wrong", zh="有问题"):
    return RoomProblem("disk", code, Bilingual(zh, en), Bilingual("请修理", "Mend it."))
