import zipfile
from io import BytesIO

import av
import numpy as np
import pytest

from banwu.box.backdrop.song_picture import PIECE_SECONDS, picture_piece
from tests.songs import write_song
from tests.videos import CLOCK_PICTURE, CLOCK_STEP, cdg, clear, ffmpeg, palette, tile, write_video


@pytest.fixture(autouse=True)
def needs_ffmpeg(program):
    program("ffmpeg")


def frames_of(source):
    """Each frame with its time as a player counts it."""
    with av.open(BytesIO(source) if isinstance(source, bytes) else source) as container:
        origin = container.start_time / av.time_base
        return [(frame.time - origin, frame) for frame in container.decode(video=0)]


def grey(frame):
    return frame.to_ndarray()[: frame.height].mean()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("vcd.mpg", ["-c:v", "mpeg1video", "-q:v", "1"]),
        ("long groups.ts", ["-c:v", "libx264", "-g", "150", "-sc_threshold", "0", "-qp", "1"]),
        ("a.mkv", ["-c:v", "mpeg2video", "-bf", "2", "-q:v", "1", "-output_ts_offset", "7"]),
    ],
)
def test_each_piece_shows_what_the_video_shows_at_that_time(tmp_path, name, options):
    song = write_video(tmp_path / name, CLOCK_PICTURE, 13, *options)
    times, greys = np.array([(time, grey(frame)) for time, frame in frames_of(song)]).T
    for number in (0, 2):
        piece = frames_of(picture_piece(song, number))
        assert [time for time, _ in piece] == pytest.approx(np.arange(0, PIECE_SECONDS, 1 / 25))
        nearest = [np.abs(times - number * PIECE_SECONDS - time).argmin() for time, _ in piece]
        assert [grey(frame) for _, frame in piece] == pytest.approx(greys[nearest], abs=CLOCK_STEP / 2)


def test_a_large_fast_picture_with_oblong_pixels_keeps_its_shape_within_the_limits(tmp_path):
    song = write_video(tmp_path / "a.mkv", "color=size=1440x1080:rate=50", 1, "-aspect", "16:9", "-c:v", "mpeg2video")
    piece = frames_of(picture_piece(song, 0))
    assert (piece[0][1].width, piece[0][1].height, len(piece)) == (1280, 720, 25 * PIECE_SECONDS)


@pytest.mark.parametrize("zipped", [False, True])
def test_cdg_is_drawn_in_time_from_any_piece(tmp_path, zipped):
    song = write_song(tmp_path / "a.mp3", seconds=1)
    colours = palette(0, (0, 0, 15), (15, 0, 0), (0, 15, 0))
    graphics = cdg(14, colours, clear(1, 0), tile(2, 2, 5, 5), clear(3, 1), tile(5, 0, 9, 25), clear(10, 2))
    song.with_suffix(".CDG").write_bytes(graphics)
    if zipped:
        song = tmp_path / "b.zip"
        with zipfile.ZipFile(song, "w") as archive:
            archive.writestr("a.cdg", graphics)

    def strongest_colour(frame, row, column):
        return "rgb"[frame.to_ndarray(format="rgb24")[3 * (12 * row + 6), 3 * (6 * column + 3)].argmax()]

    piece = frames_of(picture_piece(song, 2))
    seen = [(8 + time, strongest_colour(frame, 5, 5) + strongest_colour(frame, 9, 25)) for time, frame in piece]
    assert {colours for time, colours in seen if time < 9.95} == {"rb"}
    assert {colours for time, colours in seen if time > 9.95} == {"gg"}


def test_sound_alone_a_cover_and_a_broken_file_have_no_picture(tmp_path):
    plain, covered, broken = write_song(tmp_path / "a.mp3", seconds=1), tmp_path / "b.mp3", tmp_path / "c.mkv"
    cover = ["-f", "lavfi", "-i", "color=duration=0.04", "-map", "0", "-map", "1", "-c:v", "png"]
    ffmpeg("-i", plain, *cover, "-disposition:v", "attached_pic", covered)
    broken.write_bytes(b"not a video")
    assert [picture_piece(song, 0) for song in (plain, covered, broken)] == [None] * 3
