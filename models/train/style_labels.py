"""How genres and moods map onto the five styles. No person listened to the clips for this.

Editors' tags place a clip in one of four families. They are noisy and most clips have none, so a linear classifier on
musicnn's embedding learns them, and each clip's label is a blend of its tags and that classifier's answer.
"""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from banwu.music.hearing import features
from banwu.music.hearing.spectrogram import BAND_HZ
from banwu.terms import Style

from .clips import Clip, spectrum_of
from .recordings import Recording

Family = Literal["soft", "rock", "rap", "upbeat"]
FAMILIES: tuple[Family, ...] = get_args(Family)
FAMILY_OF: dict[Style, Family] = {
    "lyrical": "soft",
    "tender": "soft",
    "rock": "rock",
    "rap": "rap",
    "energetic": "upbeat",
}
GTZAN: dict[str, Family] = {"rock": "rock", "metal": "rock", "hiphop": "rap", "disco": "upbeat", "classical": "soft"}
HAPPY, TENSE, SAD, CALM = "Q1", "Q2", "Q3", "Q4"  # the moods of moods4q
REGULARISATION = 0.02  # scikit-learn's C, chosen by cross-validation
FOLDS = 5
EDITORS_SHARE = 0.5  # of a label; the classifier gives the rest
DRUMLESS, DRUMMED = 0.45, 0.75  # a soft clip's `drums` under which it is tender, and over which lyrical
CYMBALS_HZ = 2000


@dataclass(frozen=True, eq=False)
class Label:
    families: np.ndarray  # [FAMILIES] likelihoods
    lyrical: float  # if the clip is soft: 1 for lyrical, 0 for tender, and NaN for either


def tagged_family(recording: Recording) -> Family | None:
    """The family that editors' tags alone give a recording, if they give one."""
    if recording.collection == "gtzan":
        return GTZAN.get(recording.genres[0])
    if recording.collection != "moods4q":
        return None
    if "Rap" in recording.genres:
        return "rap"
    if recording.mood == TENSE:
        return "rock" if "Pop/Rock" in recording.genres else None
    return "upbeat" if recording.mood == HAPPY else "soft"


def recorded_labels(clips: dict[Recording, Clip]) -> dict[Recording, Label]:
    embeddings = np.array([clip.embeddings.mean(axis=0) for clip in clips.values()])
    families = [tagged_family(recording) for recording in clips]
    tagged = np.array([family is not None for family in families])
    answers = np.array([FAMILIES.index(family) for family in families if family])
    classifier = make_pipeline(StandardScaler(), LogisticRegression(C=REGULARISATION, class_weight="balanced"))
    likelihoods = classifier.fit(embeddings[tagged], answers).predict_proba(embeddings)
    unseen = cross_val_predict(classifier, embeddings[tagged], answers, cv=FOLDS, method="predict_proba")
    likelihoods[tagged] = EDITORS_SHARE * np.eye(len(FAMILIES))[answers] + (1 - EDITORS_SHARE) * unseen
    rows = zip(clips.items(), likelihoods, strict=True)
    return {recording: Label(row, _lyrical(clip)) for (recording, clip), row in rows}


def arranged_label(styles: tuple[Style, ...]) -> Label:
    """For an arrangement that may be in any of `styles`."""
    families = np.isin(FAMILIES, [FAMILY_OF[style] for style in styles])
    is_known = ("lyrical" in styles) != ("tender" in styles)
    return Label(families / families.sum(), float("lyrical" in styles) if is_known else np.nan)


def _lyrical(clip: Clip) -> float:
    """Soft music is lyrical where a kit strikes the upper bands all at once, and tender where none does."""
    rises = features.flux(spectrum_of(clip))[:, BAND_HZ > CYMBALS_HZ]
    drums = np.percentile(np.median(rises, axis=1), 97)
    return 0.0 if drums < DRUMLESS else 1.0 if drums > DRUMMED else np.nan
