"""Naming the segments of one song, and telling which are the same music."""

import numpy as np

from banwu.music.form.measurements import Measurements
from banwu.music.form.segments import Segment
from banwu.terms import Label

SAME_MUSIC = 0.6  # similarity
LONGEST_INTRO = 24.0  # seconds; without lyrics, a longer opening is taken to be sung
LONGEST_CODA = 30.0  # seconds; new words after the last chorus are an outro if they are over this soon
SHORTEST_VERSE = 7.0  # seconds; less than this of its music at the very end is an outro
LONGEST_LINK = 12.0  # seconds; without lyrics, a shorter segment after a chorus is taken to be unsung
VOICED = 0.3  # likelihood of a voice in the choruses, under which this is a backing track
LIKELY_SUNG, UNLIKELY_SUNG = 0.6, 0.85  # of the choruses' voice, that a segment needs where singing is or is not likely


def name_segments(song: Measurements, segments: list[Segment]) -> list[tuple[Label, int]]:
    """The label and the theme of each. Themes count from 0 in the order in which they come."""
    music = _first_with_same_music(song, segments)
    if song.singing:
        sung = [each.chorus or song.singing.is_mostly_sung(each.first, each.last) for each in segments]
    else:
        sung = _sung_by_ear(song, segments)
    if not song.singing or not any(sung):
        sung = _with_a_verse(segments, sung)
    kinds = list(zip(_labels(song, segments, music, sung), music, strict=True))
    themes = {kind: theme for theme, kind in enumerate(dict.fromkeys(kinds))}
    return [(label, themes[label, same]) for label, same in kinds]


def _labels(song: Measurements, segments: list[Segment], music: list[int], sung: list[bool]) -> list[Label]:
    """The verses are the music that is sung before a chorus for the first time. Other music sung later is a bridge."""
    times, count = song.grid.times, len(segments)
    choruses = [index for index, segment in enumerate(segments) if segment.chorus]
    first_verse = next((index for index in range(count) if sung[index] and index not in choruses), 0)
    chorus_after_verse = next((index for index in choruses if index > first_verse), count)
    second_chorus = next((index for index in choruses if index > chorus_after_verse), count)
    verse_music = {music[index] for index in range(chorus_after_verse) if sung[index]}

    def label(index: int) -> Label:
        if segments[index].chorus:
            return "chorus"
        if not sung[index]:
            if not any(sung[:index]):
                return "intro"
            return "interlude" if any(sung[index:]) else "outro"
        is_verse = music[index] in verse_music or index < second_chorus or index == first_verse
        if not is_verse and index < choruses[-1]:
            return "bridge"
        seconds_left = times[-1] - times[segments[index].first]
        is_coda = index != first_verse and seconds_left < (SHORTEST_VERSE if is_verse else LONGEST_CODA)
        return "outro" if is_coda else "verse"

    return [label(index) for index in range(count)]


def _first_with_same_music(song: Measurements, segments: list[Segment]) -> list[int]:
    """For each segment, the index of the first that is the same music, which may be its own."""
    lines = song.grid.lines
    starts = lines[[each.first for each in segments]]
    beats = lines[[each.last for each in segments]] - starts
    is_chorus = np.array([each.chorus for each in segments])
    segment_of_beat = np.repeat(np.arange(len(segments)), beats)
    similarities = np.maximum(song.similarity.after(starts, beats), song.harmony.after(starts, beats))
    music: list[int] = []
    for index, similarity in enumerate(similarities):
        # A match belongs to the segment that holds its middle, since a first verse often runs on from the intro.
        matched = segment_of_beat.take(np.arange(len(segment_of_beat)) + beats[index] // 2, mode="clip")
        with_earlier = np.where((matched < index) & ~is_chorus[matched], similarity, 0)
        if is_chorus[index]:
            music.append(int(is_chorus.argmax()))
        elif with_earlier.max() >= SAME_MUSIC:
            music.append(music[matched[with_earlier.argmax()]])
        else:
            music.append(index)
    return music


def _sung_by_ear(song: Measurements, segments: list[Segment]) -> list[bool]:
    """By where a segment lies and, unless this is a backing track, by the voice that is heard in it."""
    is_chorus = np.array([each.chorus for each in segments])
    likely = [not _lies_where_none_sings(song, segments, index) for index in range(len(segments))]
    voice_by_bar = song.grid.bar_means(song.voice)
    voice = np.array([voice_by_bar[each.first : each.last].mean() for each in segments])
    if not is_chorus.any() or voice[is_chorus].mean() < VOICED:
        return (is_chorus | likely).tolist()
    voiced = voice > voice[is_chorus].mean() * np.where(likely, LIKELY_SUNG, UNLIKELY_SUNG)
    voiced[0] &= likely[0]  # an intro's lead instrument is too easily taken for a voice
    return (is_chorus | voiced).tolist()


def _lies_where_none_sings(song: Measurements, segments: list[Segment], index: int) -> bool:
    """Whether a segment is a short opening, what follows the last chorus, or a short link after another."""
    times = song.grid.times
    seconds = times[segments[index].last] - times[segments[index].first]
    is_chorus = [each.chorus for each in segments]
    precedes_chorus = index + 1 < len(segments) and is_chorus[index + 1]
    if index == 0:
        return len(segments) > 1 and seconds < (LONGEST_LINK if precedes_chorus else LONGEST_INTRO)
    if not any(is_chorus[index:]):
        return any(is_chorus)
    return is_chorus[index - 1] and seconds < LONGEST_LINK and not precedes_chorus


def _with_a_verse(segments: list[Segment], sung: list[bool]) -> list[bool]:
    """A soft voice is easily missed, but a song has a verse: what leads into its first choruses, or all there is."""
    choruses = [index for index, segment in enumerate(segments) if segment.chorus]
    opening = range(choruses[1] if len(choruses) > 1 else len(segments))
    if any(sung[index] for index in opening if index not in choruses):
        return sung
    verses = [index - 1 for index in choruses[:2] if index > 0] or opening
    return [is_sung or index in verses for index, is_sung in enumerate(sung)]
