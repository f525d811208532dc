"""The English and Chinese words in which people write a style, a meter, a section or a genre."""

from collections.abc import Mapping
from typing import TypeVar

from banwu.errors import BanwuError
from banwu.terms import Genre, Label, Meter, Style
from banwu.text import vocabulary

T = TypeVar("T")

STYLE_WORDS: dict[str, Style] = vocabulary(
    {
        "lyrical": "抒情",
        "energetic": "劲歌 勁歌",
        "tender": "柔情",
        "rock": "摇滚 搖滾",
        "rap": "说唱 說唱 饶舌 饒舌 嘻哈 hip-hop hiphop",
    }
)
METER_WORDS: dict[str, Meter] = vocabulary({"4/4": "2/4 2/2 4", "3/4": "6/4 3", "3/8": "6/8 9/8 12/8"})
SECTION_WORDS: dict[str, Label] = vocabulary(
    {
        "intro": "前奏",
        "verse": "主歌 pre-chorus prechorus",
        "chorus": "副歌 高潮 refrain",
        "bridge": "桥段 橋段",
        "interlude": "间奏 間奏 solo",
        "outro": "尾奏 尾声 尾聲 ending",
    }
)
GENRE_WORDS: dict[str, Genre] = vocabulary(
    {
        "classical-chinese": "guofeng 古风 古風 国风 國風 中国风 中國風 古典舞 国潮 國潮 戏腔 戲腔 戏曲 戲曲",
        "square-dance": "广场舞 廣場舞 广场舞曲 廣場舞曲 秧歌 民歌 民族风 民族風 草原",
        "idol": "kpop jpop 偶像 女团 女團 男团 男團 韩流 韓流 宅舞 二次元",
        "slow-disco": "dj dj舞曲 remix house edm 慢摇 慢搖 夜店 电音 電音 的士高 嗨歌",
        "latin": "latino latinpop salsa bachata chacha rumba samba mambo reggaeton "
        "拉丁 拉丁舞 恰恰 伦巴 倫巴 桑巴 森巴",
    }
)


def look_up(text: str, words: Mapping[str, T], what: str) -> T:
    if text not in words:
        raise BanwuError(f"{text[:40]!r} is no {what}: use {', '.join(map(str, dict.fromkeys(words.values())))}")
    return words[text]
