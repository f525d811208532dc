"""One answer as a person wrote it, and where: on a line of an answers file, or in a cell of a spreadsheet."""

from dataclasses import dataclass, field
from pathlib import Path

from banwu.errors import FileError, message_of
from banwu.messages import Message

QUOTES = ('""', "''", "“”", "‘’")


class WrongAnswer(FileError):
    in_chinese = False  # whether the person wrote in Chinese

    def explained(self) -> str:
        """The English stays, because a box's text console has no Chinese characters."""
        return f"{self}\n{message_of(self).what('zh')}" if self.in_chinese else str(self)


@dataclass(frozen=True)
class Place:
    path: Path
    row: int  # or line, from 1
    column: str = ""  # of a spreadsheet, with its heading: "C (songs)"
    in_chinese: bool = False

    def refusal(self, cause: Message) -> WrongAnswer:
        if self.column:
            error = WrongAnswer(self.path, Message("answer_in_cell", cause, row=self.row, column=self.column))
        else:
            error = WrongAnswer(self.path, Message("answer_on_line", cause, line=self.row))
        error.in_chinese = self.in_chinese
        return error


@dataclass(frozen=True)
class Written:
    name: str  # in English
    text: str = field(repr=False)  # without its quotes
    place: Place


def is_quoted(text: str) -> bool:
    return len(text) > 1 and text[0] + text[-1] in QUOTES
