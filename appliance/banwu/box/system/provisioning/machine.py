"""Where the Debian package keeps things, and what only root can do there."""

import os
import pwd
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from banwu.errors import BanwuError, FileError
from banwu.files import flush, replacing

SHARE_FOLDER = Path("/mnt/banwu-songs")  # outside all that a purge deletes
MPV_RELAY = "/run/banwu-mpv.socket"
MOUNT_SECONDS = 40  # after which a technician is told, and the box goes on trying
SERVICE, MOUNT, RELAY, SCREEN = "banwu.service", "banwu-share.service", "banwu-mpv.socket", "banwu-kiosk.service"
# Each unit runs only where its file in /etc/default exists.
SHARE, MPV, KIOSK = "/etc/default/banwu-share", "/etc/default/banwu-mpv", "/etc/default/banwu-kiosk"
LOGIN = "/etc/credstore/banwu-share"
GRABBER_SOUND, PASS_THROUGH = "/etc/alsa/conf.d/60-banwu-grabber.conf", "banwu-sound.service"
UNITS = {SHARE: MOUNT, LOGIN: MOUNT, MPV: RELAY, KIOSK: SCREEN, GRABBER_SOUND: PASS_THROUGH}
OPENED = "/etc/default/banwu-opened"  # the folders that the box's user was let through, for a purge to shut again


@dataclass(frozen=True)
class Machine:
    root: Path = Path("/")
    user: str = "banwu"

    def at(self, path: str | Path) -> Path:
        return self.root / Path(path).relative_to("/")

    @property
    def state(self) -> Path:
        return self.at("/var/lib/banwu")

    @property
    def settings(self) -> Path:
        return self.at("/etc/banwu/banwu.toml")

    @contextmanager
    def as_user(self) -> Iterator[None]:
        """What is written meanwhile is the box's own, and what cannot be read is what the box cannot read."""
        if os.geteuid() != 0:
            yield
            return
        user, groups, group = pwd.getpwnam(self.user), os.getgroups(), os.getegid()
        os.initgroups(user.pw_name, user.pw_gid)
        os.setegid(user.pw_gid)
        os.seteuid(user.pw_uid)
        try:
            yield
        finally:
            os.seteuid(0)
            os.setegid(group)
            os.setgroups(groups)

    def admits(self, folder: Path, mode: int) -> bool:
        """Whether the folder itself gives the box's user that access, whatever its parents do."""
        try:
            descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        except OSError as error:
            raise FileError(folder, f"cannot be a song folder: {error.strerror}") from error
        try:
            with self.as_user():
                return os.access(".", mode, dir_fd=descriptor, effective_ids=True)
        finally:
            os.close(descriptor)

    def let_through(self, folder: Path) -> None:
        """The user may then pass through the folder, but not list it."""
        if str(folder) not in (before := self.text(OPENED) or "").split("\n"):
            self.put(OPENED, f"{before}{folder}\n")
        run("setfacl", "--modify", f"user:{self.user}:x", str(folder))
        flush(folder)

    def text(self, name: str) -> str | None:
        return path.read_text("utf-8", "surrogateescape") if (path := self.at(name)).exists() else None

    def put(self, name: str, text: str | None) -> None:
        """None deletes the file."""
        (path := self.at(name)).parent.mkdir(0o700, exist_ok=True)
        if text is None:
            path.unlink(missing_ok=True)
            flush(path.parent)
            return
        with replacing(path) as scratch:
            scratch.chmod(0o600 if name == LOGIN else 0o644)
            scratch.write_text(text, "utf-8", "surrogateescape")

    def restart(self, changed: list[str]) -> list[str]:
        """Put changed files in force, and say what did not start. An image with no running systemd needs nothing."""
        if not self.at("/run/systemd/system").is_dir():
            return []
        units, since, troubles = {UNITS.get(name, SERVICE) for name in changed}, time.time(), []
        if units & {RELAY, PASS_THROUGH}:  # the kiosk reads their files too
            units.add(SCREEN)
        for unit in (MOUNT, RELAY, SERVICE, SCREEN, PASS_THROUGH):
            otherwise = "reload-or-restart" if unit == SERVICE else "start"
            try:
                run("systemctl", "restart" if unit in units else otherwise, unit)
            except BanwuError:
                troubles.append(f"{unit} did not start: see `journalctl -u {unit}`")
        if self.at(SHARE).exists() and (cause := _why_unmounted(since)):
            troubles.append(f"the share is not mounted, and the box keeps trying: {cause}")
        return troubles


def _why_unmounted(since: float) -> str | None:
    deadline = time.monotonic() + MOUNT_SECONDS
    while (state := run("systemctl", "show", "--value", "--property=SubState", MOUNT).strip()) != "exited":
        if state == "auto-restart" or time.monotonic() > deadline:
            run("journalctl", "--sync")
            said = run("journalctl", "--quiet", "--output=cat", "--identifier=banwu-share", f"--since=@{since:.6f}")
            return said.partition("\n")[0] or "its server does not answer"
        time.sleep(0.2)
    return None


def run(*command: str) -> str:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise BanwuError(done.stderr.strip().partition("\n")[0])
    return done.stdout
