"""The frame rate that a rounded frame time stands for."""

from decimal import Decimal

USUAL_RATES = (30, 60, 120, 24, 25, 50, 100, 90, 240, 200, 180, 48, 20, 15, 12, 10)  # the likeliest first
TELEVISION_RATES = tuple(rate / 1.001 for rate in (30, 60, 24, 120))
NEARLY_WHOLE = 0.0005  # share of a rate; 29.97 is twice as far from 30


def frame_rate(frame_time: float) -> float | None:
    """0.0333 and 0.0166 are 30 and 60 a second, rounded or cut short. Taken as written, they drift off the music."""
    if not 0 < frame_time < 1:
        return 1 / frame_time if frame_time > 0 else None
    rate = 1 / frame_time
    is_nearly_whole = abs(rate - round(rate, 0)) < NEARLY_WHOLE * rate
    if is_nearly_whole and round(rate) in USUAL_RATES:
        return round(rate)
    last_digit = 10.0 ** int(Decimal(repr(frame_time)).as_tuple().exponent)
    for usual in (*USUAL_RATES, *TELEVISION_RATES):
        if -last_digit / 2 <= 1 / usual - frame_time < last_digit:
            return usual
    return round(rate) if is_nearly_whole else rate
