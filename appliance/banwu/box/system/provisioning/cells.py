"""What a cell of the rooms' spreadsheet says, and the signs that a spreadsheet program has altered what was typed."""

import re

from banwu.box.system.provisioning.names import REPEATED, SECRET
from banwu.box.system.provisioning.values import means_nothing
from banwu.box.system.provisioning.written import Place, Written, is_quoted
from banwu.messages import Message

SHORTEST_WIFI_PASSWORD = 8  # characters, in WPA
KEPT_DIGITS = 15  # of a number in a spreadsheet; later ones become zeros
# A blank cell takes the shared value, so here "none" stands for an empty one. In an answers file it is just a word.
FREE_TEXT = ("user", "password", "share_options", "hub_token", "wifi_password")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(
    rf"\d+月\d+日|\d{{4}}年\d+月(\d+日)?|\d{{4}}[-/]\d\d?[-/]\d\d?|\d\d?[./]\d\d?[./]\d{{4}}|\d\d?/\d\d?/\d\d"
    rf"|\d\d?[-. ]+{_MONTH}(-\d+)?|{_MONTH}-\d+",
    re.IGNORECASE,
)
_REFORMATTED = re.compile(r"\d([.,]\d+)?e[-+]\d+|\d+[.,]0+|\d{1,3}(,\d{3})+(\.0+)?", re.IGNORECASE)
_GROUPED = re.compile(r"\d{1,3}([.\s]\d{3}){2,}")  # as some countries write thousands, and all write addresses
_FORMULA_ERROR = re.compile(r"#(NAME\?|N/A|(VALUE|REF|DIV/0|NUM|NULL|SPILL)!)|#{3,}|Err:\d+")
_MARKED_AS_TEXT = re.compile(r"""'(\d+)|="(.*)\"""")  # how people and exports keep a number's zeros
_UNCLEAR = re.compile(r'[-–—－/\\"〃]+|同上|ditto|same|n/a', re.IGNORECASE)


def written_in(cell: str, name: str, place: Place) -> list[Written]:
    """The lines of an answers file that a cell stands for. Text in quotes is taken as it is."""
    text = cell.replace("\ufeff", "").strip()
    if is_quoted(text) and not re.search("[\"'”’]\\s*[\n;；]", text):
        return [Written(name, text[1:-1], place)]
    parts = [part.strip() for part in re.split(r"[\r\n;；]", text)] if name in REPEATED else [text]
    return [Written(name, _as_typed(part, name, place), place) for part in parts if part]


def _as_typed(text: str, name: str, place: Place) -> str:
    if is_quoted(text):
        return text[1:-1]
    marked = _MARKED_AS_TEXT.fullmatch(text)
    if marked:
        return marked[1] or marked[2]
    doubt = _doubt(text, name)
    if doubt:
        raise place.refusal(doubt)
    return "" if name in FREE_TEXT and means_nothing(text) else text


def _doubt(text: str, name: str) -> Message | None:
    if re.search(r"[\r\n]", text):
        return Message("cell_several_lines")
    if _UNCLEAR.fullmatch(text):
        return Message("cell_unclear")
    if _FORMULA_ERROR.fullmatch(text):
        return Message("cell_formula")
    if _DATE.fullmatch(text):
        return Message("cell_date")
    is_number = re.fullmatch("[0-9]+", text) is not None
    lost_last_digits = is_number and set(text[KEPT_DIGITS:]) == {"0"}
    lost_first_zeros = is_number and name == "wifi_password" and len(text) < SHORTEST_WIFI_PASSWORD
    is_reformatted = (name != "offset" and _REFORMATTED.fullmatch(text)) or (
        name in SECRET and _GROUPED.fullmatch(text)
    )
    if lost_last_digits or lost_first_zeros or is_reformatted:
        return Message("cell_number")
    return None
