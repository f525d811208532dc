"""Starting, hurrying and stopping the rollout of a release."""

from msgspec import Struct

from banwu.box.api.dependencies import UpgradesDep
from banwu.box.api.router import api_router
from banwu.box.api.structs import JsonBody, JsonReply
from banwu.box.rollout.report import UpgradeReport
from banwu.box.venue.messages import Name

router = api_router()


class UpgradeTo(Struct):
    version: Name | None = None  # the newest that the box holds, if left out


class GoBackTo(Struct):
    version: Name


@router.get("/api/upgrade")
def upgrade(upgrades: UpgradesDep) -> JsonReply[UpgradeReport]:
    """The releases that this box holds, and how the latest rollout stands."""
    return upgrades.report()


@router.post("/api/upgrade/start")
def start_upgrade(body: JsonBody[UpgradeTo], upgrades: UpgradesDep) -> JsonReply[UpgradeReport]:
    """Take every box that runs an earlier version to this one."""
    upgrades.start(body.version)
    return upgrades.report()


@router.post("/api/upgrade/back")
def go_back(body: JsonBody[GoBackTo], upgrades: UpgradesDep) -> JsonReply[UpgradeReport]:
    """Take the boxes that now run a later version to this one, too."""
    upgrades.start(body.version, going_back=True)
    return upgrades.report()


@router.post("/api/upgrade/now")
def hurry_upgrade(upgrades: UpgradesDep) -> JsonReply[UpgradeReport]:
    """For an hour, a box waits for 20 idle seconds, and not for 15 minutes."""
    upgrades.hurry()
    return upgrades.report()


@router.post("/api/upgrade/stop")
def stop_upgrade(upgrades: UpgradesDep) -> JsonReply[UpgradeReport]:
    """No further box begins to install."""
    upgrades.stop()
    return upgrades.report()
