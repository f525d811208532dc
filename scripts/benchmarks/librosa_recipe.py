"""librosa's usual recipe for beats and sections, for where ../shared has not the baseline's own script."""

import sys


def timed_analysis(song: str) -> None:
    import librosa
    import numpy as np

    sound, rate = librosa.load(song, sr=22_050)
    beats = librosa.beat.beat_track(y=sound, sr=rate, trim=False)[1]
    features = np.vstack([librosa.feature.chroma_cqt(y=sound, sr=rate), librosa.feature.mfcc(y=sound, sr=rate)])
    by_beat = librosa.util.sync(features, beats)
    librosa.segment.recurrence_matrix(by_beat, mode="affinity", sym=True)
    librosa.segment.agglomerative(by_beat, 10)


if __name__ == "__main__":
    timed_analysis(sys.argv[1])
