"""The fields of a song file's name, and which of them are numbers, languages and categories."""

import re
from enum import IntEnum
from pathlib import PurePath

from banwu.chinese import HAN, HAN_CHARACTER
from banwu.file_names import readable
from banwu.music.genres import is_genre
from banwu.text import plain

_NAMELESS = re.compile(r"song|audio|video|track|karaoke|backing|(avseq|music)\d*|mpegav", re.IGNORECASE)
_YOUTUBE_ID = re.compile(r"(---[\w-]{11}| \[[\w-]{11}\])$", re.ASCII)  # as PiKaraoke and yt-dlp name downloads
_CODE = r"[A-Z]{1,6}[- ]?(?=(?:\d-?){3})\d+(?:-\d+)*|\d{5,}(?:-\d+)*|\d+(?:-\d+)+|0\d+"
_NUMBER_BEFORE = re.compile(rf"^((?:{_CODE}|\d{{1,3}}(?=[.、] ?\D)))(?:[.、_] ?| (?=[{HAN}])|-(?=[^\d ]))")
_SPACED_DASH = re.compile(r" [-–—] ")
_TITLE_MARKS = re.compile(r"([^《]+)《([^》]+)》(.*)")
_BRACKETED_ENDS = re.compile(r"^\s*[(（\[【]([^)）\]】]+)[)）\]】]|[(（\[【]([^(（\[【]+)[)）\]】]\s*$")
_LANGUAGE = re.compile(
    r"[国國粤粵台臺英日韩韓外华華客泰][语語文]|中文|[闽閩]南[语語]?|客家[语語]?|普通[话話]|[广廣][东東][话話]"
    r"|mandarin|cantonese|hokkien|english|japanese|korean"
)
_CATEGORY = re.compile(
    r"[男女]|[男女](?:歌星|歌手|[声聲])|[团團][体體]|[组組]合|合唱|(?:情歌|男女)?[对對]唱|[儿兒]歌|[怀懷][旧舊]|[经經]典|民歌"
    r"|[戏戲]曲|[红紅]歌|革命|影[视視]|喜[庆慶]|新歌|老歌|其[他它]|伴奏|原唱|原版|消音|高清"
    r"|演唱[会會]|mt?v|ktv|dvd|hd|karaoke(?: version)?"
)


class Kind(IntEnum):
    """What a field looks like. The lower its kind, the surer it is to be neither artist nor title."""

    LANGUAGE = 0
    CODE = 1  # a disc's code, a song's number, or a number with a leading zero
    CATEGORY = 2
    NUMBER = 3
    WORDS = 4


def kind_of(field: str) -> Kind:
    word = plain(field)
    if _LANGUAGE.fullmatch(word):
        return Kind.LANGUAGE
    if re.fullmatch(_CODE, field):
        return Kind.CODE
    if word.isdecimal():
        return Kind.NUMBER
    return Kind.CATEGORY if _CATEGORY.fullmatch(word.removesuffix("歌曲")) or is_genre(word) else Kind.WORDS


def name_of(path: PurePath) -> str:
    """Without its suffix and a downloader's id. A file such as song.mp3 goes by its folder."""
    *folders, name = readable(path).split("/")
    names = [_YOUTUBE_ID.sub("", PurePath(name).stem), *reversed(folders)]
    return next((name for name in names if name and not _NAMELESS.fullmatch(name)), names[0])


def fields_of(name: str, at_bare_hyphens: bool = False) -> list[str]:
    """A hyphen without spaces parts fields only in a Chinese name, or where the folder shows that it does."""
    number = _NUMBER_BEFORE.match(name)
    rest = name[number.end() :] if number else name
    fields = _SPACED_DASH.split(rest.replace("_", " "))
    if len(fields) == 1:
        in_title_marks = _TITLE_MARKS.fullmatch(rest)
        if in_title_marks:
            fields = [in_title_marks[1].strip("-_ "), in_title_marks[2]]
        elif at_bare_hyphens or HAN_CHARACTER.search(rest):
            fields = _at_hyphens(rest)
    fields = [_without_bracketed_labels(field).strip() for field in fields]
    return [*([number[1]] if number else []), *filter(None, fields)] or [name]


def _at_hyphens(name: str) -> list[str]:
    """A hyphen between Latin words, as in A-Lin, is part of a name if there are fields enough without it."""
    fields = re.split(r"[-－–—_]", name)
    mended = fields[:1]
    for field in fields[1:]:
        pair = f"{mended[-1]}-{field}"
        is_one_name = re.search("[A-Za-z]$", mended[-1]) and re.match("[A-Za-z]", field) and "_" not in name
        if re.fullmatch(_CODE, pair) or (is_one_name and kind_of(field) == kind_of(mended[-1]) == Kind.WORDS):
            mended[-1] = pair
        else:
            mended.append(field)
    return mended if sum(kind_of(field) == Kind.WORDS for field in mended) > 1 else fields


def _without_bracketed_labels(field: str) -> str:
    def unless_a_label(found: re.Match[str]) -> str:
        return "" if kind_of(found[1] or found[2]) < Kind.NUMBER else found[0]

    return _BRACKETED_ENDS.sub(unless_a_label, field)
