"""What a hub and a box say to each other about a rollout. Across an upgrade, the two are of different releases."""

from msgspec import Struct

from banwu.box.explanations import explain
from banwu.box.venue.messages import Bilingual, Name, Topic
from banwu.messages import Message

LONGEST_REASON = 220  # characters, so that four such texts fit in a part of the check-in, in any script

# The stages of a box. A hub takes one that it does not know to be neither on its way nor finished.
FETCHING = "fetching"
WAITING = "waiting"  # for the room to be idle
READY = "ready"  # it waits only for its turn
INSTALLING = "installing"
DONE = "done"
FAILED = "failed"  # it has tried, and does not try again in this rollout
UNABLE = "unable"  # nothing has changed on it, and it tries again by itself
LEFT = "left"  # it keeps its version, which is later or was chosen by hand


class Order(Struct, frozen=True, kw_only=True):
    """From a hub to one box."""

    rollout: Name = ""  # its id
    version: Name = ""
    back_from: Name = ""  # the one later version that this box has been asked to leave
    trial: int = 0  # where this box is to go first, the number of that trial; it installs at once or declines
    may_install: bool = False
    hurried: bool = False
    stopped: bool = False


class Reason(Struct, frozen=True):
    """It carries its own words, since the hub may not know its code."""

    code: Name = ""
    what: Bilingual = Bilingual()
    fix: Bilingual = Bilingual()


class Progress(Struct, frozen=True, kw_only=True):
    """From a box to its hub."""

    rollout: Name = ""
    stage: Name = ""
    architecture: Name = ""
    declined: int = 0  # it will never install under this trial, nor under an earlier one
    reason: Reason | None = None  # why it has failed or is unable


ORDER, PROGRESS = Topic("rollout", Order), Topic("rollout", Progress)


def reason_of(message: Message) -> Reason:
    explanation = explain(message)
    what, fix = (
        Bilingual(words.zh[:LONGEST_REASON], words.en[:LONGEST_REASON]) if words else Bilingual()
        for words in (explanation.what, explanation.fix)
    )
    return Reason(message.code, what, fix)
