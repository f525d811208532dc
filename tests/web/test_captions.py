"""Lyrics as a KTV shows them, read back from the pixels of their canvas."""

from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import find_objects, label

from banwu.terms import LyricLine, Syllable
from tests.running_box import running_box
from tests.web.browser import STOPPED, draw_frames, visit, wait_for
from tests.web.drills import drill

WIDE, SQUARISH, UPRIGHT = (1280, 720), (960, 720), (720, 1280)
GOLD, BLUE, PINK, GREEN = (255, 215, 94), (56, 176, 255), (255, 92, 157), (69, 232, 114)
DRAW = "(frame) => (theatre.captions.draw(frame.time), theatre.captions.canvas.toDataURL())"


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("captions")
    (folder / "songs").mkdir()
    with running_box(folder) as box, visit(browser, box.url, WIDE, STOPPED) as stage:
        wait_for(stage, "window.theatre && performance.getEntriesByName(location.href + 'api/now').length")
        stage.evaluate("tap()")
        yield stage


def line(start, end, text, singer=""):
    return LyricLine((Syllable(start, end, text),), singer)


def captions(page, lines, times, size=WIDE):
    """RGBA at each time, one after the other."""
    page.set_viewport_size({"width": size[0], "height": size[1]})
    addresses = draw_frames(page, drill(30, lyrics=tuple(lines)), times, DRAW)
    return [np.array(Image.open(BytesIO(b64decode(address.partition(",")[2]))), int) for address in addresses]


def painted(picture, colour):
    return np.abs(picture - (*colour, 255)).max(axis=-1) < 12


def rows_of(mask):
    """The runs of pixel rows that have something in them, from the top."""
    return [run for (run,) in find_objects(label(mask.any(axis=1))[0])]


def letters(picture):
    return (picture[..., :3].max(axis=-1) > 200) & (picture[..., 3] > 200)


def test_both_lines_of_a_duet_are_wiped_at_once_in_their_singers_colours(page):
    duet = [line(1, 7, "国国国国", "male"), line(3, 7, "国国国国", "female"), line(7, 9, "国国国国", "both")]
    alone, together, after = captions(page, duet, [2.5, 5.5, 8])
    assert len(rows_of(letters(alone))) == 2  # the second voice is there to be read before it comes in
    assert not painted(alone, PINK).any()
    (his,), (hers,) = rows_of(painted(together, BLUE)), rows_of(painted(together, PINK))
    assert his.stop <= hers.start
    assert painted(together, BLUE).sum() == pytest.approx(3 * painted(alone, BLUE).sum(), rel=0.1)
    assert [painted(after, colour).any() for colour in (BLUE, PINK, GREEN, GOLD)] == [False, False, True, False]


def test_numbered_voices_have_colours_of_their_own(page):
    (picture,) = captions(page, [line(1, 3, "国国", "1"), line(1, 3, "国国", "2")], [2])
    assert painted(picture, BLUE).sum() == pytest.approx(painted(picture, PINK).sum(), rel=0.1)
    assert painted(picture, BLUE).any()


@pytest.mark.parametrize("size", [WIDE, SQUARISH, UPRIGHT])
def test_long_lines_wrap_and_stay_readable_and_on_the_screen(page, size):
    early, late = captions(page, [line(0, 10, "国" * 39), line(10, 20, "国" * 39)], [1, 9.99], size)
    rows = rows_of(letters(late))
    assert len(rows) >= 3
    assert min(row.stop - row.start for row in rows) >= 0.035 * size[1]
    assert not late[[0, -1], :, 3].any()
    assert not late[:, [0, -1], 3].any()
    assert rows_of(painted(early, GOLD))[-1].stop <= rows[0].stop
    assert len(rows_of(painted(late, GOLD))) >= 2
    assert label(letters(late))[1] % 78 == 0  # every character is there, whole


def test_english_is_wrapped_between_its_words(page):
    (picture,) = captions(page, [line(0, 1, "HHHHHHH " * 3)], [0], UPRIGHT)
    strokes = [label(letters(picture)[row])[1] for row in rows_of(letters(picture))]
    assert sorted(strokes) == [7, 14]


def test_an_endless_line_is_shown_a_few_rows_at_a_time(page):
    pictures = captions(page, [line(0, 20, "国" * 400)], [0.5, 10, 19.9], UPRIGHT)
    assert all(1 <= len(rows_of(letters(picture))) <= 4 and painted(picture, GOLD).any() for picture in pictures)
    assert painted(pictures[1], (255, 255, 255)).any()


def test_only_a_line_that_follows_a_break_is_counted_in(page):
    lines = [line(1, 3, "国国"), line(6, 8, "国国"), line(20, 22, "国国")]
    pictures = captions(page, lines, [0.5, 5, 12, 17.5, 18.5, 19.5])
    assert [label(painted(picture, GOLD))[1] for picture in pictures] == [0, 0, 0, 3, 2, 1]
    assert [letters(picture).any() for picture in pictures] == [True, True, False, True, True, True]


def test_a_seek_back_takes_the_wipe_back(page):
    first, _, again = captions(page, [line(0, 8, "国国国国")], [2, 6, 2])
    assert np.array_equal(first, again)
