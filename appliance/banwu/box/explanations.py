"""A message as the API sends it: its code and values for programs, and its words in both languages for people."""

from msgspec import Struct

from banwu.file_names import readable
from banwu.messages import Message, Words, recognised, wordings


class Explanation(Struct, frozen=True):
    code: str
    causes: list[str]  # the codes of its cause, of that one's cause, and so on
    values: dict[str, str]  # its own and its causes'
    what: Words
    fix: Words | None

    def __hash__(self) -> int:
        return hash(self.what)


def explain(message: Message) -> Explanation:
    chain = list(message.chain())
    has_fix = bool(message.fix("en"))
    return Explanation(
        code=message.code,
        causes=[cause.code for cause in chain[1:]],
        values={name: readable(value) for each in reversed(chain) for name, value in each.values.items()},
        what=Words(readable(message.what("zh")), readable(message.what("en"))),
        fix=Words(readable(message.fix("zh")), readable(message.fix("en"))) if has_fix else None,
    )


def explain_song(error: str | None) -> Explanation | None:
    """Why a song has failed and what to do, from the text that is kept for it. The song's path is left out."""
    if not error:
        return None
    message = recognised(error)
    cause = message.cause if message.code == "file" and message.cause else message
    is_known = cause.code in wordings("causes")
    return explain(Message(cause.wording.in_a_song if is_known else "song_failed", cause))
