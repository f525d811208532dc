"""A signed pack on any static web server."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import IO

import httpx

from banwu.errors import BanwuError
from banwu.library.signed.manifest import ARCHIVE_SUFFIXES, MANIFEST
from banwu.library.signed.refusal import PackRefusal

TIMEOUT = 30  # seconds of silence
TRIES = 3  # for one file, before the install gives up and keeps what it has


class Web:
    lanes = 4  # hides a round trip a file, and spares a server that thousands of boxes call

    def __init__(self, client: httpx.Client, url: httpx.URL) -> None:
        self._client, self._url = client, url
        self.where = str(url.copy_with(userinfo=b"", query=None))
        self.is_archive = url.path.lower().endswith(ARCHIVE_SUFFIXES)

    def read(self, name: str, most_bytes: int) -> bytes | None:
        folder, mark, query = self._url.raw_path.partition(b"?")
        folder = folder.removesuffix(f"/{MANIFEST}".encode()).rstrip(b"/")
        url = self._url.copy_with(raw_path=folder + b"/" + name.encode() + mark + query)
        content = BytesIO()
        if not self._get(url, content, most_bytes):
            return None
        return content.getvalue()[: most_bytes + 1]

    def download(self, file: IO[bytes], most_bytes: int) -> None:
        if not self._get(self._url, file, most_bytes):
            raise PackRefusal(self.where, "is not on the server", "interrupted")

    def _get(self, url: httpx.URL, file: IO[bytes], most_bytes: int) -> bool:
        """Whether it is there. After a broken connection it carries on where it was, if the server allows."""
        # No cache may answer with last week's manifest; a file named by its hash never goes stale.
        headers = {"Cache-Control": "no-cache"} if url.path.endswith(MANIFEST) else {}
        for _ in range(TRIES):
            rest = {"Range": f"bytes={file.tell()}-"} if file.tell() else {}
            try:
                with self._client.stream("GET", url, headers=headers | rest) as response:
                    if response.status_code == httpx.codes.NOT_FOUND:
                        return False
                    if response.is_success:
                        _receive(response, file, most_bytes)
                        return True
                    trouble = f"replies with status {response.status_code}"
            except httpx.HTTPError as error:
                trouble = f"does not answer: {str(error) or type(error).__name__}"
        raise PackRefusal(self.where, trouble, "interrupted")


def _receive(response: httpx.Response, file: IO[bytes], most_bytes: int) -> None:
    if response.status_code != httpx.codes.PARTIAL_CONTENT:
        file.truncate(file.seek(0))
    for chunk in response.iter_bytes():
        file.write(chunk)
        if file.tell() > most_bytes:
            break


@contextmanager
def open_web(address: str) -> Iterator[Web]:
    try:
        url = httpx.URL(address)
    except httpx.InvalidURL as error:
        raise BanwuError(f"that is not a web address: {error}") from error
    with httpx.Client(timeout=TIMEOUT, follow_redirects=True, headers={"Accept-Encoding": "identity"}) as client:
        yield Web(client, url)
