"""A network of a test's own, which reaches nothing outside it."""

import os
import subprocess
from contextlib import contextmanager

from tests.programs import started
from tests.running_box import until

ADDRESS, NEIGHBOUR = "10.77.0.1", "10.77.0.2"


@contextmanager
def own_network():
    """Gives the words that run a command in it. Its one interface has `ADDRESS`."""
    with _namespace("unshare", "--map-root-user", "--net") as holder:
        inside = _inside(holder)
        _wire(inside, "link add near type veth peer name far", *_up("near", ADDRESS), "link set far up")
        yield inside


@contextmanager
def neighbour_of(inside):
    """Another host, at `NEIGHBOUR`, on the far end of an own network's cable. Gives the words that run on it."""
    with _namespace(*inside, "unshare", "--net") as holder:
        beside = _inside(holder)
        _wire(inside, f"link set far netns {holder.pid}")
        _wire(beside, *_up("far", NEIGHBOUR))
        yield beside


@contextmanager
def _namespace(*unshare):
    with started(*unshare, "sleep", "600") as holder:
        until(lambda: os.readlink(f"/proc/{holder.pid}/exe").endswith("sleep"))  # noqa: PTH115
        yield holder


def _inside(holder):
    return ["nsenter", "--target", str(holder.pid), "--user", "--net", "--preserve-credentials"]


def _up(interface, address):
    return ["link set lo up", f"address add {address}/24 broadcast + dev {interface}", f"link set {interface} up"]


def _wire(inside, *commands):
    subprocess.run([*inside, "ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)
