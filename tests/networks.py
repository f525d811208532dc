"""A network of a test's own, which reaches nothing outside it."""

import os
import subprocess
from contextlib import contextmanager

from tests.programs import started
from tests.running_box import until

ADDRESS = "10.77.0.1"


@contextmanager
def own_network():
    """Gives the words that run a command in it. Its one interface has `ADDRESS`."""
    with started("unshare", "--map-root-user", "--net", "sleep", "600") as holder:
        until(lambda: os.readlink(f"/proc/{holder.pid}/exe").endswith("sleep"))  # noqa: PTH115
        inside = ["nsenter", "--target", str(holder.pid), "--user", "--net", "--preserve-credentials"]
        wiring = [
            "link set lo up",
            "link add near type veth peer name far",
            f"address add {ADDRESS}/24 broadcast + dev near",
            "link set near up",
            "link set far up",
        ]
        subprocess.run([*inside, "ip", "-batch", "-"], input="\n".join(wiring), text=True, check=True)
        yield inside
