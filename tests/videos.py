"""Songs with a picture that a test can recognise."""

import subprocess

import numpy as np

from tests.songs import write_song

GREEN = (0, 170, 68)  # no avatar and no part of the stage has it
GREEN_PICTURE = "color=0x00aa44:size=160x90:rate=25"
CLOCK_STEP = 4  # levels of grey that the clock picture gains with each frame
CLOCK_PICTURE = f"nullsrc=size=64x48:rate=25,geq=lum='20+mod(N,50)*{CLOCK_STEP}':cb=128:cr=128"
CDG_PACKETS_A_SECOND = 300


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-v", "error", "-y", *arguments], check=True)


def write_video(path, picture=GREEN_PICTURE, seconds=30, *options):
    sound = write_song(path.parent / ".sound.wav", seconds=seconds)
    ffmpeg("-f", "lavfi", "-i", picture, "-i", sound, "-t", str(seconds), "-pix_fmt", "yuv420p", *options, path)
    sound.unlink()
    return path


def cdg(seconds, *timed_instructions):
    """Each instruction is its time, its number and its data."""
    packets = np.zeros((seconds * CDG_PACKETS_A_SECOND, 24), np.uint8)
    for time, instruction, data in timed_instructions:
        packet = packets[round(time * CDG_PACKETS_A_SECOND)]
        packet[:2], packet[4 : 4 + len(data)] = (9, instruction), data
    return packets.tobytes()


def palette(time, *colours):
    """The first colours of the table, as red, green and blue from 0 to 15."""
    pairs = [(red << 2 | green >> 2, (green & 3) << 4 | blue) for red, green, blue in colours]
    return time, 30, [byte for pair in pairs for byte in pair]


def clear(time, colour):
    return time, 1, [colour, 0]


def tile(time, colour, row, column):
    return time, 6, [colour, colour, row, column]
