"""One pulse from many forecasts, of which now and then a single one slips to an off-beat or to half the tempo."""

from banwu.music.live.forecast import Forecast

SURE, STILL_SURE = 0.25, 0.12  # a forecast's sureness, for there to be a pulse and for it to go on
PERSUASION = 0.5  # seconds for which forecasts must disagree with the pulse before they replace it
SAME_PHASE = 0.2  # periods within which two forecasts mean the same beat


class SteadyPulse:
    def __init__(self) -> None:
        self.pulse: Forecast | None = None
        self._agreed_at = 0.0

    def consider(self, forecast: Forecast | None, now: float) -> None:
        held = self.pulse
        if forecast is None or forecast.sureness < (STILL_SURE if held else SURE):
            self.pulse = None
        elif held is None or _agree(held, forecast, now) or now - self._agreed_at > PERSUASION:
            self.pulse, self._agreed_at = forecast, now


def _agree(held: Forecast, forecast: Forecast, now: float) -> bool:
    """On the tempo, and on the next beat's time and its place in the bar."""
    beat = forecast.first_from(now)
    time = forecast.time(beat)
    held_beat = held.nearest(time)
    return (
        forecast.has_tempo_of(held.period)
        and abs(held.time(held_beat) - time) < SAME_PHASE * forecast.period
        and (held.beats_per_bar, held.count(held_beat)) == (forecast.beats_per_bar, forecast.count(beat))
    )
