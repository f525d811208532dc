"""Dances whose every pose can be worked out by hand."""

import os
import pwd

import numpy as np

from banwu.box.state.config import TEMPLATE
from banwu.box.system.provisioning.changes import NEEDED
from banwu.box.system.provisioning.machine import Machine
from banwu.choreo.dance import FPS, Dance
from banwu.motion.skeleton import BONES, CHANNELS
from banwu.motion.track import Track
from banwu.terms import Section
from tests.signing import write_files


def turning(angles, x=0.0):
    """Every bone turned about Z by each of the angles in turn, standing at `x`."""
    half = np.asarray(angles, np.float32)[:, None] / 2 * np.ones(len(BONES), np.float32)
    hips = np.tile(np.float32([x, 0.9, 0]), (len(half), 1))
    rotations = np.stack([0 * half, 0 * half, np.sin(half), np.cos(half)], -1)
    return Track(rotations, hips, np.zeros((len(half), len(CHANNELS)), np.float32))


def ramp(dancers=1, seconds=20, start=0.0, x=0.0):
    """At 120 BPM with a pickup of one beat. Its angle is `start` and a tenth of the time."""
    beats = tuple(np.arange(0.5, seconds, 0.5).tolist())
    tracks = tuple(turning(start + np.arange(seconds * FPS + 1) / FPS / 10, x + place) for place in range(dancers))
    sections = Section(0, 9, "verse", 0), Section(9, seconds, "chorus", 1)
    return Dance(seconds, FPS, tracks, 120.0, "4/4", "rock", beats, beats[1::4], sections, (), ())


def angle(poses):
    return 2 * np.arcsin(poses.rotations[..., 1, 2])


def image(root):
    programs = {
        file.replace("*", "any"): b""
        for need in ("cifs", "kiosk", "listen", "mpv", "grabber_sound")
        for file in NEEDED[need].values()
    }
    write_files(root, {"etc/banwu/banwu.toml": TEMPLATE.encode(), "srv/songs/a.mp3": b"", **programs})
    (machine := Machine(root.resolve(), pwd.getpwuid(os.geteuid()).pw_name)).state.mkdir(parents=True)
    machine.at("/etc/alsa/conf.d").mkdir(parents=True)
    machine.settings.chmod(0o600)
    return machine
