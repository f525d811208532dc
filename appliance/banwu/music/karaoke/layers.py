"""Telling the sung words from the translations and readings that run beside them, by evidence from the whole file."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from difflib import SequenceMatcher
from statistics import fmean, median

from anyascii import anyascii

from banwu.chinese import HAN
from banwu.music.karaoke.cues import IDEOGRAPHS, OPEN, SAME_TIME, Cue, script_of
from banwu.text import letters

NEAR_TIME = 1.0  # seconds by which a translation's stamp may differ from its line's
MOST_LAYERS = 8
TRANSLATED = 0.25  # the share of lines that have another script near them in a file with a translation
TRANSLATED_IN_ONE_SCRIPT = 0.5  # the same, where only equal stamps tell; fewer are a duet
TRANSLATED_IN_LINE = 0.7  # the same, where the two share a line; fewer are a song that mixes languages
SOUNDS_ALIKE = 0.45  # how alike a romanisation and its words are once both are in Latin letters; others reach 0.3
COMPARED_LETTERS = 60

_BRACKETED = re.compile(r"\s*[(（【「『\[〖].*[)）】」』\]〗]\s*", re.DOTALL)
_PARTINGS = [  # of a line from its translation, the clearest first
    re.compile(r"\n"),
    re.compile(r"\s/\s|[|｜\u2009]"),
    re.compile(r"(?<=\S)\s*(?=[(（【「〖][^(（【「〖]*$)"),
    re.compile(rf"^[^{IDEOGRAPHS}]{{6,}}?\s(?=[{IDEOGRAPHS}])|(?<=[{IDEOGRAPHS}])\s(?=[^{IDEOGRAPHS}]{{6,}}$)"),
    re.compile(rf"\s(?=[{HAN}\W]+$)"),
]
Group = list[Cue]  # that are shown at one time


def sung_layer(cues: list[Cue]) -> list[Cue]:
    """`cues` are in order, and have words. Lines that share a time are all kept, unless the file is one of layers."""
    groups = _grouped(_parted(cues), loosely=True)
    if _share(groups, _has_two_scripts) < TRANSLATED:
        groups = _grouped([cue for group in groups for cue in group], loosely=False)
    groups = _without_readings(groups)
    is_layered = _share(groups, _has_two_scripts) >= TRANSLATED or _share(groups, _is_tie) >= TRANSLATED_IN_ONE_SCRIPT
    if is_layered and _translations_trail(groups):
        groups = [group[::-1] for group in _without_lone_translations(groups)]
    ranks = _script_ranks(groups)
    sung = []
    for group in groups:
        script = min((script_of(cue.text) for cue in group), key=lambda script: ranks.get(script, ()))
        kept = [cue for cue in group if script_of(cue.text) == script]
        if is_layered and _is_tie(kept):
            kept = [min(kept, key=lambda cue: (not cue.is_word_timed, _is_bracketed(cue)))]
        sung += kept
    return sorted(sung, key=lambda cue: cue.start)


def _parted(cues: list[Cue]) -> list[Cue]:
    """With a line and its translation as two cues, where the file writes them as one."""
    for parting in _PARTINGS:
        halves = [_halves(cue, parting) for cue in cues]
        if sum(len(each) > 1 for each in halves) >= max(TRANSLATED_IN_LINE * len(cues), 2):
            return [half for each in halves for half in each]
    return cues


def _halves(cue: Cue, parting: re.Pattern[str]) -> list[Cue]:
    found = parting.search(cue.text.rstrip())
    if not found:
        return [cue]
    first_end = found.end() if letters(found[0]) else found.start()
    halves = cue.rows() if found[0] == "\n" else [cue.part(0, first_end), cue.part(found.end())]
    if not all(half.has_words for half in halves) or not _has_two_scripts(halves):
        return [cue]
    return [halves[0], *(half.moved_to(cue.start) for half in halves[1:])]


def _grouped(cues: list[Cue], loosely: bool) -> list[Group]:
    groups: list[Group] = []
    for cue in cues:
        if groups and len(groups[-1]) < MOST_LAYERS and _belongs(cue, groups[-1], loosely):
            groups[-1].append(cue)
        else:
            groups.append([cue])
    return groups


def _belongs(cue: Cue, group: Group, loosely: bool) -> bool:
    first = group[0]
    if cue.voice and first.voice and cue.voice != first.voice:
        return False
    if cue.start - first.start <= SAME_TIME:
        return True
    if not loosely or script_of(cue.text) in {script_of(other.text) for other in group}:
        return False
    return cue.start <= max(first.start + NEAR_TIME, 0 if first.end == OPEN else (first.start + first.end) / 2)


def _without_readings(groups: list[Group]) -> list[Group]:
    """Pinyin, romaji and the like only say how another line sounds."""
    likeness = [[_likeness_as_reading(cue, group) for cue in group] for group in groups]
    best = [max(each) for each in likeness if any(each)]
    if not best or median(best) < SOUNDS_ALIKE:
        return groups
    return [
        [cue for cue, alike in zip(group, each, strict=True) if alike < max(*each, SOUNDS_ALIKE - 0.1)]
        for group, each in zip(groups, likeness, strict=True)
    ]


def _likeness_as_reading(cue: Cue, group: Group) -> float:
    if len(group) == 1 or script_of(cue.text) != "latin":
        return 0.0
    spellings = [_spelling(other) for other in group if script_of(other.text) != "latin"]
    return max((SequenceMatcher(None, _spelling(cue), spelling).ratio() for spelling in spellings), default=0.0)


def _spelling(cue: Cue) -> str:
    return re.sub(r"\d", "", letters(anyascii(cue.text)))[:COMPARED_LETTERS]


def _translations_trail(groups: list[Group]) -> bool:
    """Some tools stamp a translation with the end of its line, which is the start of the next."""
    if len(groups[0]) > 1 or len(groups[-1]) > 1:
        return False
    opening, closing = script_of(groups[0][0].text), script_of(groups[-1][0].text)
    mixed = list(filter(_has_two_scripts, groups))
    if not mixed:
        return True
    scripts = Counter(script_of(cue.text) for group in groups for cue in group)
    closing_is_half_of_all = abs(scripts[closing] / scripts.total() - 0.5) < 0.15
    comes_first = _share(mixed, lambda group: script_of(group[0].text) == closing) > 0.5
    return opening != closing and closing_is_half_of_all and comes_first


def _without_lone_translations(groups: list[Group]) -> list[Group]:
    """A trailing translation stands alone before a pause, and at the end."""
    translated_into = script_of(groups[-1][0].text)
    kept, awaits_translation = [], False
    for group in groups:
        is_translation = awaits_translation and len(group) == 1 and script_of(group[0].text) == translated_into
        awaits_translation = not is_translation
        if not is_translation:
            kept.append(group)
    return kept


def _script_ranks(groups: list[Group]) -> dict[str, tuple[float, ...]]:
    """Lower for the sung words, which are timed word by word, are not in brackets, and come first."""
    signs = defaultdict(list)
    for group in filter(_has_two_scripts, groups):
        for place, cue in enumerate(group):
            signs[script_of(cue.text)].append((not cue.is_word_timed, _is_bracketed(cue), place))
    means = {script: list(map(fmean, zip(*each, strict=True))) for script, each in signs.items()}
    return {script: (round(untimed), round(bracketed), place) for script, (untimed, bracketed, place) in means.items()}


def _has_two_scripts(group: Group) -> bool:
    return len(group) > 1 and len({script_of(cue.text) for cue in group}) > 1


def _is_tie(group: Group) -> bool:
    """Two lines that are both timed word by word are both sung."""
    return len(group) > 1 and not all(cue.is_word_timed for cue in group)


def _is_bracketed(cue: Cue) -> bool:
    return _BRACKETED.fullmatch(cue.text) is not None


def _share(groups: list[Group], holds: Callable[[Group], bool]) -> float:
    return fmean(map(holds, groups))
