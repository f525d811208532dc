"""What people write of a capture: in options, in a spreadsheet, in its file's name, or in a map of its bones."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any

from banwu.errors import BanwuError, FileError
from banwu.library.move import FILL_DURATIONS
from banwu.motion.formats.reading import READERS
from banwu.motion.skeleton import BONES
from banwu.music.label_words import read_changes
from banwu.spreadsheet import read_rows
from banwu.tag_words import SECTION_WORDS, STYLE_WORDS
from banwu.terms import LABELS, STYLES
from banwu.text import decode_text, parse_toml, plain, read_limited

COLUMNS = {
    "file": "take clip name filename path motion 文件 文件名 檔案 动作 動作 名称",
    "style": "styles genre 风格 風格 曲风 曲風",
    "section": "sections 段落",
    "artistry": "artistryscore score 艺术性 藝術性 艺术分 艺术评分 艺术性评分",
    "meter": "metre timesignature 拍号 拍號 拍子",
    "tempo": "bpm 速度",
    "fps": "framerate 帧率 幀率",
    "start": "offset 起点 起點",
    "music": "audio 音乐 音樂",
    "pin": "pinsong 绑定歌曲 綁定歌曲",
    "pin_chorus": "pinchoruses 绑定副歌 綁定副歌",
}
PATHS = ("music", "pin", "pin_chorus")
ANY = ("any", "all", "全部", "通用")
LARGEST_MAP = 1 << 20  # bytes

_KEYED_NAME = re.compile(r"(\d{1,2}?)[-_./:]?([248])?拍?_([^_]+)_([^_]+)_(\d+)(?:s|秒)?_\d+")


def capture_key(name: str) -> str:
    """A row names its capture with or without folder and suffix, in any case."""
    path = PureWindowsPath(plain(name))
    return path.stem if path.suffix in READERS else path.name


def read_tags(written: Mapping[str, str]) -> dict[str, Any]:
    """Fields of a `Request`. Blank cells and paths are left out."""
    texts = {column: plain(text) for column, text in written.items() if text.strip()}
    labels = read_changes({key: texts[key] for key in ("meter", "tempo") if key in texts}, lambda: 0)
    tags = {key: value for key, value in labels.items() if value}
    if "style" in texts:
        tags["styles"] = _listed(texts["style"], STYLE_WORDS, STYLES, "style")
    if "section" in texts:
        tags["sections"] = _listed(texts["section"], SECTION_WORDS, LABELS, "section")
    if "artistry" in texts:
        percent = texts["artistry"].endswith("%")
        score = _number(
            texts["artistry"].removesuffix("%"), "artistry (0 to 1, or a percentage)", 0, 100 if percent else 1
        )
        tags["artistry"] = score / 100 if percent else score
    for column, what, low, high in (("fps", "frame rate", 2, 2000), ("start", "start in seconds", -7200, 7200)):
        if column in texts:
            tags[column] = _number(texts[column], what, low, high)
    return tags


def tags_in_name(stem: str) -> dict[str, Any]:
    """Of `meter_style_section_duration_number`, such as `44_rock_chorus_10_3`. Any other name says nothing."""
    match = _KEYED_NAME.fullmatch(plain(stem))
    if match:
        beats, note, style, section, duration = match.groups()
        with suppress(BanwuError):
            tags = read_tags({"meter": f"{beats}/{note}" if note else beats, "style": style, "section": section})
            return tags | ({"duration": int(duration)} if int(duration) in FILL_DURATIONS else {})
    return {}


def read_sheet(path: Path) -> tuple[dict[str, list[tuple[int, dict[str, str]]]], list[str]]:
    """The rows for each capture, with their line numbers; and what is wrong with the rows that cannot be read.

    Songs are named from the sheet's own folder.
    """
    faults = []
    rows: dict[str, list[tuple[int, dict[str, str]]]] = {}
    for line, cells, fault in read_rows(path, COLUMNS, required={"file"}):
        if fault:
            faults.append(f"line {line} {fault}")
            continue
        songs = {key: str(path.parent / cells[key].replace("\\", "/")) for key in PATHS if cells.get(key)}
        said = {column: text for column, text in (cells | songs).items() if text and column != "file"}
        rows.setdefault(capture_key(cells.get("file", "")), []).append((line, said))
    return rows, faults


def read_bone_map(path: Path) -> dict[str, str]:
    """The capture's joint for each of our bones, from TOML or JSON that has them either way round."""
    text, ours = decode_text(read_limited(path, LARGEST_MAP)).strip("\ufeff \r\n"), {b.casefold(): b for b in BONES}
    try:
        table = json.loads(text) if text.startswith("{") else parse_toml(text)
    except (ValueError, RecursionError) as error:
        raise FileError(path, f'needs lines such as leftHand = "NAME": {error}') from error
    pairs = [(key, str(value)) for key, value in table.items()]
    if sum(key.casefold() in ours for key, _ in pairs) < sum(value.casefold() in ours for _, value in pairs):
        pairs = [(value, key) for key, value in pairs]
    unknown = [bone for bone, _ in pairs if bone.casefold() not in ours]
    if unknown:
        raise FileError(path, f"{unknown[0][:40]!r} is no bone: use {', '.join(BONES)}")
    return {ours[bone.casefold()]: joint for bone, joint in pairs}


def _listed(text: str, words: Mapping[str, Any], every: tuple[str, ...], what: str) -> tuple[str, ...]:
    said = re.findall(r"[^\s,;/|、+]+", text.replace("hip hop", "hiphop"))
    unknown = [word for word in said if word not in words and word not in ANY]
    if unknown:
        raise BanwuError(f"{unknown[0][:40]!r} is no {what}: use {', '.join(every)} or any")
    return every if set(said) & set(ANY) else tuple(dict.fromkeys(words[word] for word in said))


def _number(text: str, what: str, low: float, high: float) -> float:
    with suppress(ValueError):
        number = float(text.replace(",", "."))
        if low <= number <= high:
            return number
    raise BanwuError(f"{text[:40]!r} is no {what}")
