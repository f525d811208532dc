"""Finding a green video, the dancers and the guests' codes in what a screen shows."""

from io import BytesIO

import numpy as np
import zxingcpp
from PIL import Image

from tests.running_box import until
from tests.videos import GREEN

GOLD = (0xFF, 0xD3, 0x6E)


def is_video(png):
    """For each pixel. Colour matrices differ between players, so the green need only be near."""
    pixels = np.asarray(Image.open(BytesIO(png)).convert("RGB"), int)
    return np.abs(pixels - GREEN).max(axis=-1) < 35


def codes_in(png):
    return {code.text for code in zxingcpp.read_barcodes(Image.open(BytesIO(png)))}


def has_banner(picture):
    """Whether a celebration's gold lies along the top of a PIL image."""
    pixels = np.asarray(picture.convert("RGB"), int)[: picture.height // 10]
    return (np.abs(pixels - GOLD).max(axis=-1) < 25).mean() > 0.1


def dancer_in(png, side):
    """Her pixels, if the video fills the rest of the screen, with the other side and the words' strip clear."""
    covered = ~is_video(png)
    height, width = covered.shape
    other_side = covered[:, : width // 2] if side == "right" else covered[:, width // 2 :]
    is_clear = other_side.mean() < 0.01 and covered[round(0.74 * height) :].mean() < 0.01
    is_tall = covered.sum(axis=1).astype(bool).mean() > 0.3
    return covered if is_clear and is_tall and 0.004 < covered.mean() < 0.2 else None


def see_her_move_over_the_video(screenshot, keep, side="right"):
    """The last screenshot is left in the file `keep`, for a person to look at."""
    first = None

    def has_moved():
        nonlocal first
        keep.write_bytes(screenshot())
        dancer = dancer_in(keep.read_bytes(), side)
        if first is None:
            first = dancer
        return dancer is not None and (dancer ^ first).sum() > 0.2 * first.sum()

    until(has_moved)


def see_the_full_stage(screenshot):
    def is_stage():
        png = screenshot()
        return is_video(png).mean() < 0.02 and len(Image.open(BytesIO(png)).getcolors(1 << 24)) > 2000

    until(is_stage)
