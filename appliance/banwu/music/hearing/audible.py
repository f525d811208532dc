"""Which of a song's audio tracks is played aloud."""

from pathlib import Path

from banwu.music.hearing.decode import open_audio
from banwu.music.hearing.hear import has_sound
from banwu.music.hearing.spectrogram import SAMPLE_RATE, spectrogram


def audible_track(path: str | Path) -> int:
    """The track that is heard and danced to: the one that a player would pick, or the next if that is silent."""
    with open_audio(path) as audio:
        tracks = audio.tracks
    if tracks == 1:
        return 0
    return next((track for track in range(tracks) if _sounds(path, track)), 0)


def _sounds(path: str | Path, track: int) -> bool:
    """It decodes no further than the first sound."""
    with open_audio(path) as audio:
        return any(has_sound(spectrogram([block])) for block in audio.blocks(SAMPLE_RATE, mono=True, track=track))
