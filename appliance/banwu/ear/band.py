"""Following a band that has never been heard: whether it is playing, its pulse and its mood."""

import numpy as np

from banwu.ear.moments import Input
from banwu.music.hearing.spectrogram import FPS, amplitude
from banwu.music.live.forecast import Forecast, forecast
from banwu.music.live.likelihoods import Likelihoods, RecentRhythm
from banwu.music.live.mood import Mood, MoodFollower
from banwu.music.live.recent import RecentSound
from banwu.music.live.steady_pulse import SteadyPulse

HEAR_EVERY = FPS // 5  # frames
MOOD_EVERY = 2 * FPS  # frames
STOP = round(0.9 * FPS)  # frames of quiet that are a stop; a dropout or a rest is shorter
STOP_DROP = 10 ** (-25 / 20)  # amplitude, against the loud parts of the seconds before
SONG_GAP = 3 * FPS  # frames without music, after which whatever comes is another song
# A loud singer over a thin backing sounds like talk for a while, but talk has gaps with nothing in them.
MUSIC_SPAN = round(1.5 * FPS)  # frames over which the likelihood of music is averaged
LATEST_SPAN = round(0.8 * FPS)  # likewise; it is short, since the network itself lags by most of a second
PATIENT_SPAN = 4 * FPS  # likewise, for sound that has no gaps
STARTS, GOES_ON, GOES_ON_WITH_GAPS = 0.65, 0.3, 0.45  # that mean likelihood, for music to start and to go on
GAP_DROP = 10 ** (-28 / 20)  # amplitude of a gap, against the loud parts around it


class Band:
    def __init__(self) -> None:
        self.playing = False
        self._pulses = SteadyPulse()
        self._sound = RecentSound()
        self._rhythm = RecentRhythm(since=0)  # from the first frame that may belong to this song
        self._moods = MoodFollower()
        self._mood: Mood | None = None
        self._heard_at = self._mood_at = self._played_at = 0  # frames

    @property
    def pulse(self) -> Forecast | None:
        """While the band plays and its beat is sure."""
        return self._pulses.pulse

    def add(self, mono: np.ndarray) -> None:
        """It costs little, and must be given all the sound."""
        self._sound.add(mono)

    def note_known_song(self) -> None:
        """If the song is then lost under a singer, its sound need not prove again that it is music."""
        self.playing = True

    def follow(self, signal: Input) -> None:
        """Bring `playing` and `pulse` up to date."""
        now = self._sound.frames
        song_is_over = now - self._played_at > SONG_GAP
        if signal.silent or signal.humming or self._has_stopped():
            self.playing, self._pulses = False, SteadyPulse()
            if song_is_over:
                self._rhythm = RecentRhythm(since=now)
        elif now - self._heard_at >= HEAR_EVERY:
            self._heard_at = now
            self._judge(self._rhythm.hear(self._sound))
        if self.playing:
            if song_is_over:
                self._moods, self._mood = MoodFollower(), None
            self._played_at = now

    def mood(self) -> Mood:
        """For a band that is playing."""
        now = self._sound.frames
        if self._mood is None or now - self._mood_at >= MOOD_EVERY:
            tempo = 60 / self.pulse.period if self.pulse else 0.0
            in_three = self.pulse is not None and self.pulse.beats_per_bar == 3
            bands = self._sound.bands[self._rhythm.since - now :]
            self._mood = self._moods.look(bands, tempo, "3/4" if in_three else "4/4")
            self._mood_at = now
        return self._mood

    def _has_stopped(self) -> bool:
        amplitudes = amplitude(self._sound.bands)
        return bool(amplitudes[-STOP:].max() < STOP_DROP * np.percentile(amplitudes[-4 * STOP :], 90))

    def _judge(self, heard: Likelihoods) -> None:
        latest = heard.music[-LATEST_SPAN:].mean()
        if not self.playing:
            self.playing = bool(min(latest, heard.music[-MUSIC_SPAN:].sum() / MUSIC_SPAN) > STARTS)
        elif self._has_gaps():
            self.playing = bool(latest > GOES_ON_WITH_GAPS)
        else:
            self.playing = bool(max(latest, heard.music[-PATIENT_SPAN:].mean()) > GOES_ON)
        self._pulses.consider(forecast(heard) if self.playing else None, heard.end)

    def _has_gaps(self) -> bool:
        quiet, loud = np.percentile(amplitude(self._sound.bands[-MUSIC_SPAN:]), [5, 90])
        return bool(quiet < GAP_DROP * loud)
