"""Print the lead dancer's hips and head: python subscriber.py [ENDPOINT]. It needs pyzmq and msgspec."""

import sys

import msgspec
import zmq

socket = zmq.Context().socket(zmq.SUB)
socket.connect(sys.argv[1] if len(sys.argv) > 1 else "tcp://127.0.0.1:8771")
socket.subscribe(b"")
head = None
while True:
    message = msgspec.msgpack.decode(socket.recv())
    if message["type"] == "skeleton":
        head = 4 * message["bones"].index("head")
    elif message["type"] == "state" and message["beat_in_bar"] == 1:
        print("bar", message["bar"], message["section"]["label"], flush=True)
    elif message["type"] == "frame" and head is not None:
        lead = message["dancers"][0]
        print("frame", message["time"], lead["hips"], lead["rotations"][head : head + 4], flush=True)
