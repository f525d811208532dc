"""How big each bar should be danced, from 0 for the smallest move of the song's style to 1 for its biggest."""

import numpy as np

from banwu.choreo.planning.grid import Passage
from banwu.choreo.planning.repertoire import SECTION_SIZE, Repertoire
from banwu.terms import SOFT_STYLES, Label

LOUDNESS_SWAY = 0.35  # of size, from the song's quietest bar to its loudest
DRIVE_SWAY = 0.8  # of size, for each unit by which a bar's drive is above the song's usual drive
FREE_TIME_SIZE = 0.4  # times the size, where there is no beat
# Drives, and the limits of size at them. A calm chorus is held back, so that it can grow when the drums come in.
LARGEST = (0.0, 0.5), (0.6, 1.0)
SMALLEST_IF_SOFT = (0.3, 1.0), (0.0, 0.5)  # a soft style's small moves are made for calm music


def wanted_sizes(repertoire: Repertoire, passage: Passage) -> np.ndarray:
    """[slots] from 0 to 1."""
    energies = np.array([slot.energy for slot in passage.slots])
    sizes = SECTION_SIZE[passage.section.label] + LOUDNESS_SWAY * (energies - 0.5)
    drives = np.array([slot.drive for slot in passage.slots if slot.drive is not None])
    if len(drives) == len(sizes):
        sizes = _following_drive(repertoire, passage.section.label, sizes, drives)
    sizes = np.clip(sizes, 0, 1)
    return sizes if passage.steady else FREE_TIME_SIZE * sizes


def _following_drive(repertoire: Repertoire, label: Label, sizes: np.ndarray, drives: np.ndarray) -> np.ndarray:
    """A change of drive within the song moves the size, and the drive itself sets the range that the sizes span."""
    change = drives - repertoire.usual_drive
    if label == "chorus":  # its added voices mask the drums, so a dip in drive is no sign that the band has eased off
        change = np.maximum(change, 0)
    shares = np.clip(sizes + DRIVE_SWAY * change, 0, 1)
    smallest = np.interp(drives, *SMALLEST_IF_SOFT) if repertoire.style in SOFT_STYLES else 0
    return smallest + shares * (np.interp(drives, *LARGEST) - smallest)
