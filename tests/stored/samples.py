"""Files as each release wrote them, from our own synthetic song and moves.

They are never written again: every later release must open them. A new version of a format gets a new folder.
"""

from pathlib import Path

STORED = Path(__file__).with_name("0.1")
STORED_0_2 = STORED.with_name("0.2")  # the same box upgraded, a hub with a room, and the formats that changed
STATE = STORED / "state"
PACK = "88081fa0fcc2ff7cad929df7bab98f95"
MOVES = STATE / "packs" / PACK / "moves"
SONG = "518845e9baa973dade240b14655f0346"  # twelve seconds at 120 beats a minute, with two lines of lyrics in its tags
HEARD_BY = "a39db584fb22"
DUET = "d64cd730d585ecef0451e0ade5638860"  # the song of 0.2's venue, whose lyrics lay in a file beside it
