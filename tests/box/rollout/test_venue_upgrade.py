"""A hub and two rooms as processes. The test plays only root's unit, which installs a release and restarts the box."""

import os
import shutil
import socket
from contextlib import ExitStack

import pytest

from banwu.box.rollout.last_look import check_still_idle
from banwu.box.software.attempts import last_attempt
from banwu.box.software.held import take_in
from banwu.box.software.keys import trust_key
from banwu.box.software.refusal import SoftwareRefusal
from banwu.box.software.system import running_version, upgrade_folder
from tests.box.software.releases import answer_as_root
from tests.command_line import invoke
from tests.running_box import running_box, until
from tests.songs import write_song

NEXT = "9.0.0"


class Machine:
    def __init__(self, folder, settings, monkeypatch, *options):
        self.folder, self.state, self.monkeypatch, self.options = folder, folder / "state", monkeypatch, options
        self.running = ExitStack()
        (folder / "songs").mkdir(parents=True)
        self.state.mkdir()
        (self.state / "banwu.toml").write_text(f"[room]\nname = '{folder.name}'\n{settings}")
        self.as_root(lambda: upgrade_folder().mkdir(parents=True))

    def as_root(self, work, *arguments):
        self.monkeypatch.setenv("BANWU_SYSTEM_ROOT", str(self.folder / "system"))
        return work(*arguments)

    def boot(self, version):
        """The version is what the package's metadata says."""
        self.running.close()
        shutil.rmtree(self.folder / "site", ignore_errors=True)
        (metadata := self.folder / f"site/banwu-{version}.dist-info/METADATA").parent.mkdir(parents=True)
        metadata.write_text(f"Name: banwu\nVersion: {version}\n")
        system = {"BANWU_SYSTEM_ROOT": str(self.folder / "system"), "PYTHONPATH": str(self.folder / "site")}
        self.box = self.running.enter_context(running_box(self.folder, *self.options, env=os.environ | system))

    def has_asked(self):
        attempt = self.as_root(last_attempt, self.state)
        return attempt is not None and attempt.stage == "asked"

    def answer(self, *outcome):
        self.as_root(answer_as_root, self.state, *outcome)

    def install(self):
        until(self.has_asked)
        self.answer("checking")
        self.box.process.kill()  # so that it has no chance to store anything
        self.boot(NEXT)


@pytest.fixture
def machines(tmp_path, monkeypatch):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = str(free.getsockname()[1])
    hub = Machine(tmp_path / "desk", "", monkeypatch, "--port", port)
    rooms = [Machine(tmp_path / name, f"[hub]\nurl = 'http://127.0.0.1:{port}'", monkeypatch) for name in "AB"]
    with ExitStack() as stack:
        for machine in (hub, *rooms):
            stack.enter_context(machine.running)
            machine.boot(running_version())
        yield hub, *rooms


def test_a_release_goes_from_the_hub_to_one_room_then_the_other_and_the_hub(machines, office):
    hub, a, b = machines

    def upgrade(*words):
        result = invoke("upgrade", *words, "--state", hub.state)
        assert result.exit_code == 0, result.output
        return result.output

    def stages():
        rollout = hub.box.get("/api/upgrade")["rollout"]
        return rollout and {box["name"]: box["stage"] for box in rollout["boxes"]}

    for machine in (hub, a):
        machine.as_root(trust_key, office.key)
    hub.as_root(take_in, hub.state, office.release(NEXT))
    until(lambda: hub.box.get("/api/upgrade")["releases"] == [{"version": NEXT, "behind": 3, "ahead": 0}])
    assert "its hub runs its upgrades" in invoke("upgrade", "start", "--state", a.state).output

    # A fetches the release and waits for its 15 minutes. B refuses the key, and holds nobody up.
    upgrade("start")
    until(lambda: stages() == {"A": "waiting", "B": "unable", "desk": "waiting"})
    assert "does not trust" in until(lambda: b.box.problems().get("software"))
    upgrade("now")
    until(a.has_asked)

    # B is mended and gets ready, but A fails. A song that begins there meanwhile would have put the install off.
    b.as_root(trust_key, office.key)
    until(lambda: stages() == {"A": "installing", "B": "ready", "desk": "ready"})
    check_still_idle(a.state)
    a.box.post("/api/playback", path=str(write_song(a.box.songs / "song.wav", seconds=8)), playing=False)
    until(lambda: a.box.get("/api/upgrade")["idle_seconds"] == 0)
    with pytest.raises(SoftwareRefusal, match="put off"):
        check_still_idle(a.state)
    a.answer("returned", "software_damaged", "banwu.deb")
    assert "A went first and failed: banwu.deb is damaged" in until(lambda: hub.box.problems().get("software"))
    assert "Copy the release from head office again" in upgrade("status")
    assert not b.has_asked()
    assert not hub.has_asked()

    # At the second try A still has its song on, so B goes first.
    upgrade("start", "--now")
    b.install()
    until(lambda: "B (9.0.0) goes first, and is installing" in upgrade("status"))
    assert not hub.has_asked()
    b.answer("installed")

    # The song holds up only A, which catches up from a hub that has the new release by then.
    until(hub.has_asked)
    assert not a.has_asked()
    a.box.post("/api/playback/stop")
    hub.install()
    hub.answer("installed")
    until(stages)
    upgrade("now")
    until(lambda: stages() == {"A": "installing", "B": "done", "desk": "done"})
    assert a.has_asked()
    assert "to 9.0.0: under way, 2 of 3 done" in invoke("status", "--state", hub.state).output
    assert 'banwu_rollout_boxes{stage="done"} 2' in hub.box.http.get("/metrics").text
    assert [machine.box.problems().get("software") for machine in machines] == [None] * 3
