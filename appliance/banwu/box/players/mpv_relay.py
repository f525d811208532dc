"""The package's relay from the box's sandbox to mpv's socket, whose name it looks up anew for each call.

systemd starts it with the socket that the box calls, and with mpv's address as its argument.
"""

import select
import socket
import sys
import threading
from contextlib import suppress

from banwu.box.players.mpv_socket import connect

LISTENER = 3  # the descriptor that systemd passes
MOST_CALLS = 8  # at once; the box makes two
TIMEOUT = 10.0  # seconds for either side to take what is sent
CHUNK = 1 << 16  # bytes


def relay(listener: socket.socket, address: str) -> None:
    """It never returns."""
    lines = threading.Semaphore(MOST_CALLS)

    def answer(caller: socket.socket) -> None:
        caller.settimeout(TIMEOUT)
        # While mpv is away the call is dropped without a word, since `banwu status` says so.
        with caller, suppress(OSError), connect(address, TIMEOUT) as mpv:
            _pass_both_ways(caller, mpv)
        lines.release()

    while True:
        lines.acquire()
        caller, _ = listener.accept()
        threading.Thread(target=answer, args=[caller], daemon=True).start()


def _pass_both_ways(caller: socket.socket, mpv: socket.socket) -> None:
    """Until either hangs up."""
    other_end = {caller: mpv, mpv: caller}
    while True:
        ready, _, _ = select.select(other_end, [], [])
        for source in ready:
            chunk = source.recv(CHUNK)
            if not chunk:
                return
            other_end[source].sendall(chunk)


if __name__ == "__main__":
    inherited = socket.socket(fileno=LISTENER)
    inherited.setblocking(True)
    relay(inherited, sys.argv[1])
