"""Reads a VRM file from standard input, and writes its picture, or the reason for refusing it, to standard output."""

import sys

from banwu.errors import BanwuError
from banwu.stage.portrait import REFUSED
from banwu.stage.portrait.picture import portrait

if __name__ == "__main__":
    try:
        sys.stdout.buffer.write(portrait(sys.stdin.buffer.read()))
    except BanwuError as error:
        sys.stdout.buffer.write(str(error).encode(errors="replace"))
        sys.exit(REFUSED)
