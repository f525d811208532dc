"""What a room tells its hub of its learnt songs."""

from typing import Annotated

from msgspec import Meta

from banwu.box.ear.learning.learnt_file import LARGEST
from banwu.box.ear.learning.learnt_files import LONGEST_NAME, RECORDING_ID
from banwu.box.hub.messages import Versioned

LARGEST_UPLOAD = LARGEST + 4096  # bytes
MOST_PLAYED = 1000

RecordingId = Annotated[str, Meta(pattern=RECORDING_ID)]


class LearntUpload(Versioned, frozen=True, kw_only=True):
    recording: RecordingId
    name: Annotated[str, Meta(max_length=LONGEST_NAME)] = ""
    content: Annotated[bytes, Meta(max_length=LARGEST)]  # of its file


class Played(Versioned, frozen=True, kw_only=True):
    """The songs that have been recognised in a room lately, which the hub is then the last to let go."""

    recordings: Annotated[list[RecordingId], Meta(max_length=MOST_PLAYED)]
