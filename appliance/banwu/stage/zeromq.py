"""Messages over ZeroMQ."""

from pathlib import Path

import zmq
import zmq.auth
from zmq.auth.thread import ThreadAuthenticator

from banwu.errors import BanwuError, FileError
from banwu.files import replacing
from banwu.stage.outputs import Tick

BACKLOG = 30  # messages held for a stalled subscriber: half a second
KERNEL_BACKLOG = 1 << 16  # bytes; left to itself, TCP holds many seconds of stale frames
LONGEST_SUBSCRIPTION = 1024  # bytes
GIVE_UP = 60  # seconds of silence before TCP asks; a renderer that is switched off at the wall never says goodbye
BOX_KEY, RENDERER_KEYS = "box", "renderers"


class BusyEndpoint(BanwuError):
    """Another program listens there."""


class ZeroMQPublisher:
    """A publishing socket, for one thread at a time. With `keys`, only renderers whose key is there may listen."""

    def __init__(self, endpoint: str, keys: Path | None = None) -> None:
        self._context = zmq.Context()
        self._authenticator: ThreadAuthenticator | None = None
        self._socket = self._context.socket(zmq.XPUB)  # a PUB that tells when somebody subscribes
        for option, value in {
            zmq.XPUB_VERBOSE: 1,
            zmq.SNDHWM: BACKLOG,
            zmq.SNDBUF: KERNEL_BACKLOG,
            zmq.MAXMSGSIZE: LONGEST_SUBSCRIPTION,
            zmq.TCP_KEEPALIVE: 1,
            zmq.TCP_KEEPALIVE_IDLE: GIVE_UP,
            zmq.IPV6: int("[" in endpoint),
            zmq.LINGER: 0,
        }.items():
            self._socket.set(option, value)
        try:
            if keys:
                self._encrypt(keys)
            self._socket.bind(endpoint)
        except zmq.ZMQError as error:
            self.close()
            if error.errno == zmq.EADDRINUSE:
                raise BusyEndpoint(f"{endpoint} is in use: stop what listens there, or give another --zmq") from error
            raise BanwuError(f"cannot publish on {endpoint}: {zmq.strerror(error.errno or 0)}") from error
        self.endpoint = self._socket.get_string(zmq.LAST_ENDPOINT)

    def _encrypt(self, keys: Path) -> None:
        public, secret = _key_pair(keys, BOX_KEY)
        if not (keys / RENDERER_KEYS).is_dir():
            _key_pair(keys / RENDERER_KEYS, "renderer")
        self._authenticator = ThreadAuthenticator(self._context)
        self._authenticator.start()
        self._authenticator.configure_curve(location=keys / RENDERER_KEYS)
        self._socket.curve_publickey, self._socket.curve_secretkey, self._socket.curve_server = public, secret, True

    def joined(self) -> bool:
        """Whether somebody has subscribed since the last call."""
        joined = False
        for _ in range(BACKLOG):
            if not int(self._socket.get(zmq.EVENTS)) & zmq.POLLIN:
                break
            joined |= self._socket.recv().startswith(b"\x01")
        return joined

    def publish(self, tick: Tick) -> None:
        for message in tick.messages:
            self.send(message)

    def send(self, message: bytes) -> None:
        self._socket.send(message, zmq.NOBLOCK)

    def close(self) -> None:
        if self._authenticator:
            self._authenticator.stop()
        self._context.destroy()


def _key_pair(folder: Path, name: str) -> tuple[bytes, bytes | None]:
    """Load NAME.key_secret, a ZeroMQ certificate, making it and its public NAME.key the first time."""
    private = folder / f"{name}.key_secret"
    try:
        if not private.exists():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            public, secret = (key.decode() for key in zmq.curve_keypair())
            text = f'curve\n    public-key = "{public}"\n'
            with replacing(folder / f"{name}.key") as scratch:
                scratch.write_text(text)
            with replacing(private) as scratch:
                scratch.chmod(0o600)
                scratch.write_text(f'{text}    secret-key = "{secret}"\n')
        return zmq.auth.load_certificate(private)
    except (OSError, ValueError) as error:
        raise FileError(private, f"is no usable key: {error}") from error
