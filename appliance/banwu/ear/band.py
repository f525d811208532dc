"""Following a band that has never been heard: whether it is playing, its pulse and its mood."""

import numpy as np

from banwu.ear.moments import Input
from banwu.music.hearing.spectrogram import FPS, amplitude
from banwu.music.live.forecast import Forecast, forecast
from banwu.music.live.likelihoods import Likelihoods, TrailingNetwork
from banwu.music.live.mood import Mood, MoodFollower
from banwu.music.live.recent import RecentSound

HEAR_EVERY = FPS // 5  # frames
MOOD_EVERY = 2 * FPS  # frames
STOP = round(0.9 * FPS)  # frames of quiet that are a stop; a dropout or a rest is shorter
STOP_DROP = 10 ** (-25 / 20)  # amplitude, against the loud parts of the seconds before
SONG_GAP = 3 * FPS  # frames without music, after which whatever comes is another song
MUSIC_SPAN = round(1.5 * FPS)  # frames over which the likelihood of music is averaged
STARTS, GOES_ON = 0.8, 0.35  # that mean likelihood, for music to start and to go on
SURE, STILL_SURE = 0.3, 0.15  # a forecast's sureness, to be danced to and to stay so


class Band:
    def __init__(self) -> None:
        self.playing = False
        self.pulse: Forecast | None = None  # while the band plays and its beat is sure
        self._sound = RecentSound()
        self._network = TrailingNetwork()
        self._moods = MoodFollower()
        self._mood: Mood | None = None
        self._since = 0  # the frame from which the sound may belong to this song
        self._heard_at = self._mood_at = self._played_at = 0  # frames

    def add(self, mono: np.ndarray) -> None:
        """It costs little, and must be given all the sound."""
        self._sound.add(mono)

    def follow(self, signal: Input) -> None:
        """Bring `playing` and `pulse` up to date."""
        now = self._sound.frames
        song_is_over = now - self._played_at > SONG_GAP
        if signal.silent or signal.humming or self._has_stopped():
            self.playing, self.pulse = False, None
            if song_is_over:
                self._since = now
        elif now - self._heard_at >= HEAR_EVERY:
            self._heard_at = now
            self._judge(self._network.hear(self._sound, self._since))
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
            self._mood = self._moods.look(self._sound.bands[self._since - now :], tempo, "3/4" if in_three else "4/4")
            self._mood_at = now
        return self._mood

    def _has_stopped(self) -> bool:
        amplitudes = amplitude(self._sound.bands)
        return bool(amplitudes[-STOP:].max() < STOP_DROP * np.percentile(amplitudes[-4 * STOP :], 90))

    def _judge(self, heard: Likelihoods) -> None:
        music = heard.music[-MUSIC_SPAN:].sum() / MUSIC_SPAN
        self.playing = bool(music > (GOES_ON if self.playing else STARTS))
        pulse = forecast(heard) if self.playing else None
        self.pulse = pulse if pulse and pulse.sureness > (STILL_SURE if self.pulse else SURE) else None
