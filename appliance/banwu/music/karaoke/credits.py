"""Text that nobody sings: credits, notices, headings and stage directions. Each is told by its form and its place."""

import re
import unicodedata

from banwu.music.karaoke.cues import IDEOGRAPHS, Cue
from banwu.music.karaoke.voices import QUOTES_SPEECH, leading_mark
from banwu.text import letters

HEADING_SECONDS = 2.0  # a title stands before this time
_ROLES = """
    作词 作詞 作曲 填词 填詞 谱曲 譜曲 编曲 編曲 词 詞 曲 歌词 歌詞 制作 製作 监制 監製 监唱 監唱 混音 缩混 縮混
    录音 錄音 母带 母帶 和声 和聲 和音 伴唱 配唱 演唱 主唱 原唱 翻唱 原曲 歌手 歌名 歌曲 曲名 专辑 專輯 出品 发行
    發行 企划 企劃 策划 策劃 统筹 統籌 编辑 編輯 编写 編寫 翻译 翻譯 字幕 校对 校對 上传 上傳 后期 後期 封面 美工
    导演 導演 总监 總監 指挥 指揮 演奏 伴奏 版权 版權 鸣谢 鳴謝 宣传 宣傳 推广 推廣 音乐 音樂 人声 人聲 吉他 贝斯
    貝斯 键盘 鍵盤 钢琴 鋼琴 弦乐 弦樂 提琴 鼓 打击乐 打擊樂 二胡 古筝 古箏 琵琶 笛子 歌 唄 訳詞 작사 작곡 편곡 노래
    lyric lyrics lyricist words music written writer writers songwriter songwriters composed composer composers
    arranged arranger arrangement produced producer producers production mixed mixing mix mastered mastering
    recorded recording engineer engineers vocal vocals performed sung singer artist title album publisher published
    label guitar guitars bass drums piano keyboard keyboards strings programming translated translation translator
    subtitles subtitle subs synced sync timed timing transcribed edited editor uploaded lrc op sp isrc by
"""
_QUALIFIERS = """
    人 者 师 師 室 棚 手 总 總 及 与 與 和 电 電 木 大 中 小 原 公司 工程 助理 执行 執行 联合 聯合 特别 特別 处理
    處理 设计 設計 and executive assistant backing background lead electric acoustic original studio director co
"""
_EVERYDAY = {"music", "words", "title", "bass", "drums", "mix", "timing", "by", "音乐", "音樂", "歌", "歌曲", "鼓"}


def _any_of(words: str) -> re.Pattern[str]:
    longest_first = sorted(words.split(), key=len, reverse=True)
    return re.compile("|".join(f"(?<![a-z]){word}(?![a-z])" if word.isascii() else word for word in longest_first))


_ROLE, _ROLE_OR_QUALIFIER = _any_of(_ROLES), _any_of(_ROLES + _QUALIFIERS)
_LABELLED = re.compile(r"\W*+([^:]{1,60}?)\s*:\s*(.*)", re.DOTALL)
_WITHOUT_COLON = re.compile(rf"\W*+([a-z &,/]{{3,40}} by|[{IDEOGRAPHS}/、]{{1,8}}) +(.+)", re.IGNORECASE)
_NOTICE = re.compile(
    r"(?<![a-z])www\.[\w-]+\.[a-z]{2}|https?://|[©℗]|all rights reserved"
    r"|[纯純]音[乐樂].{0,3}[请請]欣[赏賞]|^\W*[纯純]音[乐樂]\W*$"
    r"|未[经經].{0,12}(?:[许許]|授[权權]|同意).{0,6}(?:不得|不可|禁止|[严嚴]禁|[请請]勿)|版[权權]所有|著作[权權]|字幕[组組]",
    re.IGNORECASE,
)
_DIRECTIONS = "music|instrumental|intro|interlude|outro|end|前奏|[间間]奏|尾奏|音[乐樂]|主歌|副歌"
_PARTS = "solo|guitar solo|verse|(?:pre|post)?-?chorus|bridge|hook|refrain|repeat|applause|完"
_DIRECTION = re.compile(
    rf"[\W_]*+(?:{_DIRECTIONS})[\W\d_]*|\s*[(\[【<*~-]\W*+(?:{_PARTS})(?:[\W\d]*|\s?\d?:.*[)\]])|\s*(?:{_PARTS})\s?\d?:\s*",
    re.IGNORECASE,
)
_ARTIST_AND_TITLE = re.compile(rf"\S [-–—] \S|[{IDEOGRAPHS}]-[{IDEOGRAPHS}]")
_NAME = re.compile(rf"[{IDEOGRAPHS}]{{1,4}}|(?:[A-Z][\w.'-]*+ ?){{1,4}}")


def without_credits(cues: list[Cue]) -> list[Cue]:
    """`cues` are in order. Those that nobody sings lose their text, and still end the line before them."""
    texts = {at: unicodedata.normalize("NFKC", cue.text).strip() for at, cue in enumerate(cues) if cue.has_words}
    credits = {at for at, text in texts.items() if _is_credit(text)}
    order = list(texts)
    if order and _is_heading(cues[order[0]], before_a_credit=len(order) > 1 and order[1] in credits):
        credits.add(order[0])
    for from_the_edge in (order, order[::-1]):
        block = []
        for at in from_the_edge:
            if at not in credits and not _may_be_credit(texts[at]):
                break
            block.append(at)
        if credits.intersection(block):
            credits.update(block)
    unsung = credits | {at for at, text in texts.items() if _DIRECTION.fullmatch(text)}
    return [cue.blanked() if at in unsung else cue for at, cue in enumerate(cues)]


def _is_credit(text: str) -> bool:
    """Wherever it stands: a notice, or a role and whoever filled it."""
    labelled = _LABELLED.fullmatch(text)
    if labelled and _is_role(labelled[1]):
        return labelled[1].lower() not in _EVERYDAY or _are_names(labelled[2])
    unlabelled = _WITHOUT_COLON.fullmatch(text)
    if unlabelled and _is_role(unlabelled[1]) and unlabelled[1] not in _EVERYDAY:
        return _are_names(unlabelled[2])
    return _NOTICE.search(text) is not None


def _may_be_credit(text: str) -> bool:
    """Enough among other credits, at the start or the end of a file."""
    parts = _LABELLED.fullmatch(text) or _WITHOUT_COLON.fullmatch(text)
    if not parts or leading_mark(text)[0] or QUOTES_SPEECH.search(parts[1]):
        return False
    label = parts[1].lower()
    names_a_role = label not in _EVERYDAY and any(len(role) > 1 for role in _ROLE.findall(label))
    if parts.re is _WITHOUT_COLON:
        return names_a_role and _is_role(label) and len(parts[2].split()) <= 2
    return names_a_role or _are_names(parts[2])


def _is_role(label: str) -> bool:
    return _ROLE.search(label.lower()) is not None and not letters(_ROLE_OR_QUALIFIER.sub("", label.lower()))


def _are_names(text: str) -> bool:
    return all(_NAME.fullmatch(name.strip()) for name in re.split(r"[/、,&]| and ", text.strip(" )]】")))


def _is_heading(first: Cue, before_a_credit: bool) -> bool:
    is_early, names_both = first.start < HEADING_SECONDS, _ARTIST_AND_TITLE.search(first.text) is not None
    return (is_early and names_both) or (before_a_credit and (is_early or names_both))
