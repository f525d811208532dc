"""One sung line that a file draws many times: as captions scroll, word by word, or in layers of effects."""

from itertools import pairwise

from msgspec.structs import replace

from banwu.music.karaoke.cues import OPEN, SAME_TIME, Cue, joined
from banwu.terms import Syllable
from banwu.text import letters

HABIT = 0.4  # the share of cues that must do a thing before it is taken for the file's way, and not the song's
RECENT = 8  # cues among which a copy is looked for


def drawn_once(cues: list[Cue]) -> list[Cue]:
    """`cues` are in order, and have words."""
    return _without_copies(_wipes_joined(_unscrolled(cues)))


def _unscrolled(cues: list[Cue]) -> list[Cue]:
    """Scrolling captions keep the line before on the screen. Others show the next line under the one that is sung."""
    rows = [cue.rows() for cue in cues]
    carried_over = sum(len(now) > 1 and _same(now[0], before[-1]) for before, now in pairwise(rows))
    with_several_rows = sum(len(each) > 1 for each in rows)
    if carried_over <= HABIT * with_several_rows:
        return cues
    if len(rows[0]) > len(rows[-1]):
        return [each[0] for each in rows]
    lines = [cues[0]]
    for before, now in pairwise(rows):
        kept_rows = max((count for count in range(1, len(now) + 1) if _ends_with(before, now[:count])), default=0)
        if now[kept_rows:]:
            lines.append(joined(now[kept_rows:]))
    return lines


def _ends_with(rows: list[Cue], last: list[Cue]) -> bool:
    return len(last) <= len(rows) and all(map(_same, rows[-len(last) :], last))


def _wipes_joined(cues: list[Cue]) -> list[Cue]:
    """A format without word times shows the line again for each word, with one more word or one more in colour."""
    if sum(_continues(before, now) for before, now in pairwise(cues)) <= HABIT * len(cues):
        return cues
    lines = [cues[0]]
    for before, now in pairwise(cues):
        if not _continues(before, now):
            lines.append(now)
            continue
        *earlier, last = lines[-1].syllables
        added = now.text.strip()[len(before.text.strip()) :]
        ending = [replace(last, end=now.start), Syllable(now.start, now.end, added)]
        lines[-1] = replace(now, syllables=(*earlier, *(ending if added else [replace(last, end=now.end)])))
    return lines


def _continues(before: Cue, now: Cue) -> bool:
    follows_at_once = abs(now.start - before.end) <= SAME_TIME and now.voice == before.voice
    return follows_at_once and not now.is_word_timed and now.text.strip().startswith(before.text.strip())


def _without_copies(cues: list[Cue]) -> list[Cue]:
    """The same words at the same time are an outline or a shadow, or two singers in unison."""
    lines: list[Cue] = []
    for cue in cues:
        recent = range(max(len(lines) - RECENT, 0), len(lines))
        at = next((at for at in recent if _is_copy(lines[at], cue)), None)
        if at is None:
            lines.append(cue)
            continue
        voices = {lines[at].voice, cue.voice} - {""}
        finer = cue if len(cue.syllables) > len(lines[at].syllables) else lines[at]
        lines[at] = replace(finer, voice="both" if len(voices) > 1 else "".join(voices))
    return lines


def _is_copy(first: Cue, second: Cue) -> bool:
    is_a_round = bool(first.voice and second.voice and first.voice != second.voice)
    until = first.start if first.end == OPEN or is_a_round else (first.start + first.end) / 2
    return second.start <= until + SAME_TIME and _same(first, second)


def _same(first: Cue, second: Cue) -> bool:
    return letters(first.text) == letters(second.text)
