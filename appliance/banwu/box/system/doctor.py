"""Looking a box over, whether or not it runs. Nothing is changed."""

import os
import sqlite3
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from banwu.box.catalogue import database
from banwu.box.decisions.store import Store
from banwu.box.ear.barred.entries import entries_without_recording, entry_problems
from banwu.box.ear.input_meter import InputStatus
from banwu.box.ear.sound_inputs import input_called, sound_inputs
from banwu.box.guests.checks import guests_port_problems, guests_problems
from banwu.box.hub.admission.checks import admission_findings
from banwu.box.packs.current import installed_pack, verify_installed
from banwu.box.problems import Problem, problem_of
from banwu.box.songs.scan import holds_songs
from banwu.box.state.config import Config
from banwu.box.state.devices import Devices
from banwu.box.state.folder import running_record
from banwu.box.state.settings_file import settings_in_use
from banwu.box.system.checks import device_problems, disk_problems
from banwu.box.system.client import NotRunning, ask_box
from banwu.box.system.ports import open_http, open_zeromq
from banwu.box.system.provisioning.machine import SHARE_FOLDER, Machine
from banwu.box.system.status import pack_title
from banwu.box.workers.process import WorkerLost, once
from banwu.box.workers.song_jobs import START_SECONDS
from banwu.box.workers.task_names import tasks
from banwu.errors import BanwuError, FileError, message_of
from banwu.messages import recognised
from banwu.stage.pages import BUILT
from banwu.stage.vmc import VMCPublisher

SHARE_SECONDS = 20  # for a folder to show a song
CHECK_SECONDS = 60  # of looking through a database; a large one is passed on what was seen by then

Finding = tuple[str, list[Problem]]  # what was looked at, and what is wrong with it


def examine(state: Path, config_file: Path | None, songs: Sequence[Path], port: int | None) -> Iterator[Finding]:
    config = None
    try:
        file = settings_in_use(state, config_file)
        config, never_dance = file.config, file.settings.never_dance
        yield "settings", []
    except BanwuError as error:
        yield "settings", [problem_of("settings_failing", message_of(error))]
    yield "state folder and disk", [*_state_problems(state), *disk_problems(state)]
    damage = list(_database_problems(state))
    yield "catalogue and labels", damage
    yield "paired devices and the token", list(_device_problems(Devices(state)))
    if config:
        yield from admission_findings(state, config.hub)
    last_used = [Path(os.fsdecode(folder)) for folder in running_record(state).load().folders]
    folders = songs or last_used or (config.folders if config else ())
    input_name = config.player.listen if config else ""
    is_room = bool(config and config.hub.url)
    if folders or not (input_name or is_room):  # a room, or a box that listens, needs no songs of its own
        yield "song folders", list(_folder_problems(folders))
    yield _moves(state)
    yield "a trial song is heard and danced", list(_trial_problems())
    missing = problem_of("pages_not_built")
    yield "stage and console pages", [] if (BUILT / "index.html").is_file() else [missing]
    if input_name:
        yield _sound_input(state, input_name, port)
    if config and input_name and never_dance and not damage:  # a search would set a damaged catalogue aside
        yield "never_dance by ear", _barring_problems(state, folders, never_dance, config)
    if config and (config.guests.enabled or config.guests.wifi_name):
        yield "the guests' remote", list(guests_problems(config, file.settings))
    yield "the running box, its player and its hub", list(_running_problems(state, config, port))


def _state_problems(state: Path) -> Iterator[Problem]:
    nearest = next(folder for folder in (state, *state.parents) if os.path.exists(folder))  # noqa: PTH110
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        yield problem_of("state_unwritable", folder=state, text=error.strerror)


def _database_problems(state: Path) -> Iterator[Problem]:
    catalogue = state / database.FILE_NAME
    if os.path.exists(catalogue) and (verdict := _verdict(catalogue)) != "ok":  # noqa: PTH110
        yield problem_of("catalogue_damaged", path=catalogue, text=verdict.splitlines()[-1])
    if fault := Store(state).fault():
        yield problem_of("decisions_damaged", recognised(fault), path=Store(state).path)


def _verdict(path: Path) -> str:
    # Immutable, and so with no lock: a long look must not hold up a running box. What that box changes meanwhile
    # may look like damage, so a verdict counts only if the file has stayed as it was.
    before, deadline = path.stat().st_mtime_ns, time.monotonic() + CHECK_SECONDS
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as connection:
            connection.set_progress_handler(lambda: time.monotonic() > deadline, 1000)
            (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.Error as error:
        verdict = "ok" if time.monotonic() > deadline else str(error)
    return verdict if path.stat().st_mtime_ns == before and not Path(f"{path}-journal").exists() else "ok"


def _device_problems(devices: Devices) -> Iterator[Problem]:
    yield from device_problems(devices)
    if devices.token_is_exposed():
        yield problem_of("token_exposed")


def _folder_problems(folders: Sequence[Path]) -> Iterator[Problem]:
    if not folders:
        yield problem_of("folder_not_set")
    for folder in folders:
        try:
            if folder == SHARE_FOLDER and not once(SHARE_SECONDS, os.path.ismount, folder):
                yield problem_of("share_not_mounted")
            elif not once(SHARE_SECONDS, holds_songs, folder):
                yield problem_of("folder_missing", folder=folder)
        except WorkerLost:
            yield problem_of("folder_silent", folder=folder)


def _moves(state: Path) -> Finding:
    subject = "moves"
    try:
        pack = installed_pack(state)
        subject = f"moves: {pack_title(pack)}"
        if pack:
            verify_installed(state)
    except FileError as error:
        return subject, [problem_of("pack_damaged", message_of(error))]
    return subject, []


def _trial_problems() -> Iterator[Problem]:
    try:
        with tempfile.TemporaryDirectory() as folder:
            once(START_SECONDS, tasks.trial, Path(folder))
    except (BanwuError, OSError) as error:
        yield problem_of("trial_failed", message_of(error))


def _sound_input(state: Path, name: str, port: int | None) -> Finding:
    """A running box holds the input, so then only the box can tell how it is."""
    with suppress(BanwuError):
        status = ask_box(state, port, "/api/status")
        if status.get("listening"):
            problems = msgspec.convert(status["problems"], list[Problem])
            summary = msgspec.convert(status["listening"], InputStatus).summary()
            return f"sound input: {summary}", [problem for problem in problems if problem.code == "sound"]
    try:
        return f"sound input: {input_called(name, sound_inputs()).name}", []
    except BanwuError as error:
        return "sound input", [problem_of("input_failing", message_of(error), name=name)]


def _barring_problems(state: Path, folders: Sequence[Path], entries: Sequence[str], config: Config) -> list[Problem]:
    with suppress(FileError, WorkerLost):  # a dead share has a finding of its own
        lacking = once(START_SECONDS, entries_without_recording, state, folders, entries)
        return list(entry_problems(lacking, config.player))
    return []


def _running_problems(state: Path, config: Config | None, port: int | None) -> Iterator[Problem]:
    try:
        yield from msgspec.convert(ask_box(state, port, "/api/status")["problems"], list[Problem])
    except NotRunning as error:
        command = "sudo systemctl restart banwu" if state == Machine().state else "banwu serve"
        yield problem_of("box_not_running", message_of(error), command=command)
        if config:
            yield from _port_problems(config, port)
    except BanwuError as error:
        yield problem_of("box_refuses", message_of(error))


def _port_problems(config: Config, port: int | None) -> Iterator[Problem]:
    network = msgspec.structs.replace(config.network, port=port or config.network.port)
    try:
        open_http(network, move_on=False).close()
        if config.hub.serve:
            open_http(config.hub, move_on=False).close()
        VMCPublisher(network.vmc).close()
        with tempfile.TemporaryDirectory() as keys:
            open_zeromq(network, Path(keys), move_on=False).close()
    except BanwuError as error:
        yield problem_of("network_failing", message_of(error))
    yield from guests_port_problems(config, network.port)
