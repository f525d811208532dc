"""What a genre in a song list, a file's name or its tags says of a song's style."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePath

from banwu.chinese import HAN
from banwu.file_names import readable
from banwu.terms import STYLES, Style
from banwu.text import plain

# The styles that each genre may mean, and its names: in lower case, with no spaces or hyphens inside a name.
GENRES: dict[tuple[Style, ...], str] = {
    (
        "rock",
    ): "rock hardrock rocknroll rock&roll metal heavymetal punk punkrock grunge 摇滚 搖滾 摇滚乐 搖滾樂 朋克 龐克 "
    "金属 金屬 重金属 重金屬",
    ("rap",): "rap hiphop trap gangsta gangstarap 说唱 說唱 饶舌 饒舌 嘻哈",
    ("energetic",): "energetic dance disco edm house techno trance eurodance electro dj dj版 dj舞曲 remix 舞曲 舞曲版 "
    "劲歌 勁歌 劲爆 勁爆 快歌 迪斯科 的士高 电音 電音 慢摇 慢搖 动感 動感 嗨歌 广场舞 廣場舞",
    ("lyrical",): "lyrical 抒情",
    ("tender",): "tender lullaby 柔情 摇篮曲 搖籃曲",
    (
        "lyrical",
        "tender",
    ): "ballad ballads lovesong lovesongs easylistening 情歌 慢歌 伤感 傷感 民谣 民謠 轻音乐 輕音樂",
}
# Venues call nearly every song pop, so it says only that the song is probably neither rock nor rap.
POP = frozenset(["pop", "mandopop", "cantopop", "cpop", "流行"])
POP_STYLES: tuple[Style, ...] = ("lyrical", "tender", "energetic")
# A list that is right four times in five, and errs evenly among the other styles, makes its style 16 times as likely.
GENRE_ODDS, POP_ODDS = 16.0, 2.0
LEAST_LIKELIHOOD = 0.03  # the network is wrong more often than its surest answers say
LONGEST_TEXT = 500  # characters

_STYLES_BY_NAME = {name: styles for styles, names in GENRES.items() for name in names.split()}
_HYPHENATED = re.compile(r"\b(hip|[ck])[-_ ](hop|pop)\b")
_BRACKETED = re.compile(r"[(\[【]([^()\[\]【】]*)[)\]】]")
_OPTIONAL_ENDING = re.compile("(歌曲|音乐|音樂|类|類|music)$")


def weighed(likelihoods: Mapping[Style, float], genres: Iterable[str]) -> dict[Style, float]:
    """The likelihood of each style, likeliest first, given the network's and whatever genres are stated."""
    names = {name for genre in genres for name in names_in(genre)}
    meant = {style for name in names for style in _STYLES_BY_NAME.get(name, ())}
    odds = dict.fromkeys(meant, GENRE_ODDS) or dict.fromkeys(POP_STYLES if names & POP else (), POP_ODDS)
    scores = {style: (likelihoods[style] + LEAST_LIKELIHOOD) * odds.get(style, 1) for style in STYLES}
    total = sum(scores.values())
    return {style: scores[style] / total for style in sorted(STYLES, key=lambda style: -scores[style])}


def is_genre(word: str) -> bool:
    return all(name in _STYLES_BY_NAME or name in POP for name in names_in(word))


def genres_in_path(path: PurePath) -> list[str]:
    """The texts that may be genres: the folder's name, anything in brackets, and the fields after artist and title."""
    path = PurePath(readable(path))
    name = _HYPHENATED.sub(r"\1\2", plain(path.stem))
    fields = [field.strip() for field in re.split("[-–—_]", _BRACKETED.sub("", name))]
    worded = [field for field in fields if field and not field.isdigit()]
    return [path.parent.name, *_BRACKETED.findall(name), *worded[2:]]


def names_in(genre: str) -> list[str]:
    """Only a whole name counts, so that "Rock Around the Clock" and "Kid Rock" state no genre."""
    parts = re.split(rf"[/,;、|+]|(?<=[{HAN}]) ", plain(genre[:LONGEST_TEXT]))
    return [_OPTIONAL_ENDING.sub("", re.sub(r"[\s_'’-]", "", part)) for part in parts]
