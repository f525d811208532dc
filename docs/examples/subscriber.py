"""Print the lead dancer's hips and head: python subscriber.py [ENDPOINT]. It needs pyzmq and msgspec."""

import sys

import msgspec
import zmq

socket = zmq.Context().socket(zmq.SUB)
socket.connect(sys.argv[1] if len(sys.argv) > 1 else "tcp://127.0.0.1:8771")
socket.subscribe(b"")
latest = {}
while message := msgspec.msgpack.decode(socket.recv()):
    latest[message["type"]] = message
    if socket.poll(2) or "skeleton" not in latest:  # while more is waiting, read on: a slow renderer must not lag
        continue
    if (state := latest.pop("state", None)) and state["beat_in_bar"] == 1:
        print("bar", state["bar"], state["section"]["label"], flush=True)
    if frame := latest.pop("frame", None):
        lead, head = frame["dancers"][0], 4 * latest["skeleton"]["bones"].index("head")
        print("frame", frame["time"], lead["hips"], lead["rotations"][head : head + 4], flush=True)
