"""One answer as a person wrote it, and where: on a line of an answers file, or in a cell of a spreadsheet."""

from dataclasses import dataclass, field
from pathlib import Path

from banwu.errors import FileError, message_of
from banwu.messages import Message

QUOTES = ('""', "''", "“”", "‘’")


@dataclass(frozen=True)
class Place:
    path: Path
    row: int  # or line, from 1
    column: str = ""  # of a spreadsheet, with its heading: "C (songs)"
    in_chinese: bool = False

    def refusal(self, reason: Message) -> "WrongAnswer":
        return WrongAnswer(self, reason)


class WrongAnswer(FileError):
    def __init__(self, place: Place, reason: Message) -> None:
        self.place, self.reason = place, reason
        if place.column:
            super().__init__(place.path, Message("answer_in_cell", reason, row=place.row, column=place.column))
        else:
            super().__init__(place.path, Message("answer_on_line", reason, line=place.row))

    def explained(self) -> str:
        """For somebody who wrote Chinese the English stays too, because a box's text console cannot show Chinese."""
        return f"{self}\n{message_of(self).what('zh')}" if self.place.in_chinese else str(self)


@dataclass(frozen=True)
class Written:
    name: str  # in English
    text: str = field(repr=False)  # without its quotes
    place: Place


def is_quoted(text: str) -> bool:
    return len(text) > 1 and text[0] + text[-1] in QUOTES
