"""An install is stopped at every file operation in turn: by a kill, by a power cut, and by an error from the disk."""

import errno
import io
import os
import shutil
import stat
import sys
from contextlib import contextmanager, suppress

import pytest

from banwu.errors import BanwuError
from tests.signing import Studio, moves, read_files, write_files

OLDEST, OLD, NEW = moves("wave", "bow"), moves("wave", "clap"), moves("wave", "hits/spin", "hits/2027/jump")
ONLY_COMPUTE = ("fspath", "_path_normpath", "urandom", "getpid")


@contextmanager
def at_each_file_operation(act):
    """The profiler sees every call into C, so no way of touching a file is missed."""

    def watch(_frame, event, function):
        if event == "c_call" and function.__name__ not in ONLY_COMPUTE:
            of_file = isinstance(function.__self__, io.IOBase) and not isinstance(function.__self__, io.BytesIO)
            if of_file or function.__module__ in ("posix", "io", "_io", "fcntl"):
                act(function.__name__)

    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(None)


class Disk:
    """What a power cut may spare: a file's bytes and a folder's names, each only as of its last fsync."""

    def __init__(self, folder, monkeypatch):
        self._folder, self._synced, self._held, fsync = folder, {}, [], os.fsync
        for path in (folder, *folder.rglob("*")):
            self._note(path)

        def noting(file):
            fsync(file)
            watch = sys.getprofile()
            sys.setprofile(None)
            inode = os.fstat(file).st_ino
            self._note(next(path for path in (folder, *folder.rglob("*")) if path.stat().st_ino == inode))
            sys.setprofile(watch)

        monkeypatch.setattr(os, "fsync", noting)

    def close(self):
        for descriptor in self._held:
            os.close(descriptor)

    def _note(self, path):
        self._held.append(os.open(path, os.O_RDONLY))  # so that its inode's number is not used again
        names = path.is_dir() and {child.name: (child.stat().st_ino, child.stat().st_mode) for child in path.iterdir()}
        self._synced[path.stat().st_ino] = names if path.is_dir() else path.read_bytes()

    def survivors(self, inode, prefix=""):
        files = {}
        for name, (child, mode) in self._synced.get(inode, {}).items():
            is_folder = stat.S_ISDIR(mode)
            files |= (
                self.survivors(child, f"{prefix}{name}/")
                if is_folder
                else {prefix + name: self._synced.get(child, b"")}
            )
        return files

    def outcomes(self):
        """After a kill; after a cut that loses all it may; and after cuts that keep the worst part of the rest."""
        now, least = read_files(self._folder), self.survivors(self._folder.stat().st_ino)
        torn = {name: self._synced.get((self._folder / name).stat().st_ino, now[name][:-9]) for name in now}
        record = {"record.json": torn["record.json"]}
        return now, least, torn, least | record, torn | {"record.json": least["record.json"]}


@pytest.fixture
def update(shelf, studio, tmp_path):
    """For a box that has two packs, so that one is deleted too. It also brings a key."""
    shelf.install(studio.sign(1, OLDEST))
    shelf.install(studio.sign(2, OLD))
    return studio.sign(3, NEW, trust=(Studio(tmp_path, "heir").key,))


def whole_pack(shelf):
    """The serial of the pack in force, which must be all there, with its keys and with the way back."""
    record = shelf.record()
    files, before, keys = {2: (OLD, OLDEST, 1), 3: (NEW, OLD, 2)}[record.current.serial]
    assert (shelf.installed(), read_files(shelf.moves(record.previous)), len(record.trusted)) == (files, before, keys)
    shelf.verify(record.current)
    shelf.verify(record.previous)
    return record.current.serial


def finish(shelf, update):
    shelf.install(update)
    assert whole_pack(shelf) == 3
    assert len(list(shelf.folder.iterdir())) == 3  # two packs and the record


def test_a_kill_or_a_power_cut_at_any_operation_leaves_one_whole_pack(shelf, update, tmp_path, monkeypatch):
    operations, outcomes = [], {}

    def cut(operation):
        operations.append(operation)
        outcomes.update({tuple(sorted(files.items())): None for files in disk.outcomes()})

    with monkeypatch.context() as patch:
        disk = Disk(shelf.folder, patch)
        with at_each_file_operation(cut):
            shelf.install(update)
        cut("done")
        _, promised, *_ = disk.outcomes()
        disk.close()
    assert {"open", "read", "write", "mkdir", "link", "fsync", "replace", "unlink", "rmdir"} <= set(operations)

    serials = set()
    for number, files in enumerate(outcomes):
        rebooted = type(shelf)(write_files(tmp_path / f"rebooted-{number}", dict(files)))
        serials.add(whole_pack(rebooted))
        finish(rebooted, update)
    assert serials == {2, 3}
    assert whole_pack(type(shelf)(write_files(tmp_path / "promised", promised))) == 3  # "installed" means on the disk


def test_an_error_at_any_operation_leaves_one_whole_pack_and_one_clear_line(shelf, update, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", os.fstat)  # hundreds of installs need not wait for the disk
    failed = []

    def fail(operation):
        nonlocal left
        if (left := left - 1) < 0 and operation not in ("close", "__exit__"):
            failed.append(operation)
            raise OSError(errno.EIO, "Input/output error")  # which also ends the profiling

    for turn in range(10_000):
        copy, left = type(shelf)(shutil.copytree(shelf.folder, tmp_path / "copy")), turn
        with suppress(BanwuError), at_each_file_operation(fail):
            copy.install(update)
        whole_pack(copy)
        finish(copy, update)
        shutil.rmtree(copy.folder)
        if left >= 0:
            break
    assert {"open", "read", "write", "mkdir", "link", "replace", "unlink", "rmdir"} <= set(failed)


def test_a_stick_pulled_out_early_costs_only_the_files_not_yet_copied(shelf, update, tmp_path):
    def pull_out(_release, step, _done):
        if step == "copying" and update.exists():
            update.rename(tmp_path / "pocket")

    with pytest.raises(BanwuError, match="cannot be read") as caught:
        shelf.install(update, progress=pull_out)
    assert (caught.value.reason, whole_pack(shelf)) == ("interrupted", 2)
    assert shelf.install(tmp_path / "pocket").fetched == 1
