"""Keeping the bones that VMC's first receiver is sent to those of the venue's lead avatar."""

from collections.abc import Callable

from banwu.box.problems import Monitor
from banwu.box.state.avatars import Avatars
from banwu.box.state.config import Settings
from banwu.box.upkeep.chores import Chore
from banwu.stage.vmc import VMCPublisher


def vmc_lead_chore(vmc: VMCPublisher, venue: Callable[[], Settings], avatars: Avatars) -> Chore:
    """A guest's choice of avatar is left out, since no receiver changes its own for that."""

    def follow() -> None:
        lead = venue().avatar
        is_added = any(avatar.id == lead for avatar in avatars.all())
        vmc.follow_lead(avatars.file(lead) if is_added else None)

    return Chore("VMC's lead", follow, Monitor("vmc_lead_failing"))
