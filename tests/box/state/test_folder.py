import os
import struct
import sys

import pytest

from banwu.box.state.folder import make_state_dir


def mode(folder):
    return folder.stat().st_mode & 0o7777


def test_a_state_folder_that_was_left_open_is_closed(state):
    (state / "labels.sqlite").touch()
    (state / "cache").mkdir()
    state.chmod(0o755)
    make_state_dir(state)
    assert mode(state) == 0o700


@pytest.mark.parametrize("chosen", [0o750, 0o2775, 0o1777])
def test_a_mode_that_somebody_chose_stays(state, chosen):
    state.chmod(chosen)
    make_state_dir(state)
    assert mode(state) == chosen


def test_a_folder_that_holds_other_peoples_folders_stays_open(state):
    (state / "songs").mkdir()
    state.chmod(0o755)
    make_state_dir(state)
    assert mode(state) == 0o755


@pytest.mark.skipif(sys.platform != "linux", reason="POSIX ACLs")
def test_an_acl_stays_in_force(state):
    anyone = 0xFFFFFFFF
    entries = [(0x01, 7, anyone), (0x02, 5, 1234), (0x04, 5, anyone), (0x10, 5, anyone), (0x20, 5, anyone)]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *entry) for entry in entries)  # 755, and u:1234:rx
    os.setxattr(state, "system.posix_acl_access", acl)
    make_state_dir(state)
    assert (mode(state), os.getxattr(state, "system.posix_acl_access")) == (0o755, acl)
