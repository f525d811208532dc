"""The genres of a song that have dances of their own, such as 古风 and 广场舞."""

from collections.abc import Iterable, Sequence

from banwu.chinese import simplified
from banwu.music.genres import names_in
from banwu.tag_words import GENRE_WORDS
from banwu.terms import Genre, LyricLine

# Few venues mark 古风, but its lyrics draw on the images of classical poetry, which other pop seldom does.
CLASSICAL_WORDS = (
    "红尘 江湖 天涯 相思 烟雨 江南 长安 伊人 佳人 红颜 公子 姑苏 青丝 白衣 罗裳 衣袂 水袖 红袖 胭脂 朱砂 红妆 眉间 "
    "琵琶 琴弦 抚琴 笛声 笔墨 水墨 丹青 宣纸 提笔 落笔 浊酒 一壶 一盏 烛火 红烛 西楼 楼台 长亭 古道 轩窗 庭院 孤舟 "
    "扁舟 天下 沙场 铁骑 刀剑 仗剑 三生 前世 浮生 韶华 芳华 流年 千载 苍生 人间 桃花 落花 梨花 芭蕉 杨柳 明月 婵娟 "
    "离愁 断肠 惆怅 奈何 何处 几许 谁人 故人 归期 与君 思君 阑珊"
)
FEWEST_CLASSICAL_WORDS = 6  # different ones; any ballad may have two or three

_GENRES_BY_NAME = {name: genre for word, genre in GENRE_WORDS.items() for name in names_in(word)}


def dance_genres(stated: Iterable[str], lyrics: Sequence[LyricLine]) -> tuple[Genre, ...]:
    """Those that a song list, a file's name or its tags state; or with none, what the lyrics show."""
    names = [name.removesuffix("版") for text in stated for name in names_in(text)]
    genres = {_GENRES_BY_NAME[name] for name in names if name in _GENRES_BY_NAME}
    if not genres and _is_classical(lyrics):
        return ("classical-chinese",)
    return tuple(sorted(genres))


def _is_classical(lyrics: Sequence[LyricLine]) -> bool:
    text = simplified("\n".join(line.text for line in lyrics))
    return sum(word in text for word in CLASSICAL_WORDS.split()) >= FEWEST_CLASSICAL_WORDS
