import ssl
import subprocess
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from banwu.library.signed.manifest import MANIFEST, PackFile
from banwu.library.signed.refusal import PackRefusal
from tests.signing import moves
from tests.web_server import Files, web_server

MANY = moves(*(f"move-{number}" for number in range(30)))


@pytest.mark.parametrize("address", ["春 天", "春 天/", f"春 天/{MANIFEST}", "春 天?pass=a%2Fb"])
def test_an_update_asks_for_the_manifest_and_the_new_file_alone(shelf, studio, address):
    shelf.install(studio.sign(1, MANY))
    studio.sign(2, new := MANY | moves("new"), studio.folder / "春 天")
    with web_server(studio.folder) as server:
        shelf.install(f"{server.url}/{address}")
    assert shelf.installed() == new
    assert len(server.asked) == 2
    assert all(path.partition("?")[2] == address.partition("?")[2] for path in server.asked)


def test_an_install_resumes_after_the_server_fails_and_names_no_password(shelf, studio):
    class Tiring(Files):
        def do_GET(self):
            super().do_GET() if len(self.server.asked) < 12 else self.send_error(503)

    site = studio.sign(1, MANY)
    with web_server(site, Tiring) as server, pytest.raises(PackRefusal, match="status 503") as caught:
        shelf.install(server.url.replace("//", "//venue:hunter2@") + "?pass=hunter2")
    assert "hunter2" not in str(caught.value)
    assert shelf.record().current.title == "starter"
    with web_server(site) as server:
        assert shelf.install(server.url).fetched <= len(MANY) - 11
    assert shelf.installed() == MANY


@pytest.mark.parametrize("ranges", [True, False])
def test_an_archive_carries_on_after_a_broken_connection(shelf, studio, ranges):
    class Breaking(Files):
        def do_GET(self):
            content = Path(self.translate_path(self.path)).read_bytes()
            start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if ranges else 0
            starts.append(start)
            self.send_response(206 if start else 200)
            self.send_header("Content-Length", str(len(content) - start))
            self.end_headers()
            self.wfile.write(content[start : 1000 if len(starts) == 1 else None])

    starts, pack = [], studio.sign(1, MANY, suffix=".banwupack")
    with web_server(studio.folder, Breaking) as server:
        shelf.install(f"{server.url}/{pack.name}")
    assert starts == [0, 1000 if ranges else 0]
    assert shelf.installed() == MANY


def test_an_archive_is_not_fetched_until_the_disk_is_full(shelf, studio, monkeypatch):
    pack = studio.sign(1, MANY, suffix=".zip")
    monkeypatch.setattr("shutil.disk_usage", lambda folder: SimpleNamespace(free=pack.stat().st_size))
    with web_server(studio.folder) as server, pytest.raises(PackRefusal, match="too little disk: the archive"):
        shelf.install(f"{server.url}/{pack.name}")


def test_a_file_with_no_end_is_not_read_to_its_end(shelf, studio):
    class Endless(Files):
        def do_GET(self):
            if not self.path.endswith(PackFile.of("", MANY["move-0.toml"]).address):
                return super().do_GET()
            self.send_response(200)
            self.end_headers()
            with suppress(ConnectionError):
                while True:
                    self.wfile.write(bytes(4096))

    with (
        web_server(studio.sign(1, MANY), Endless) as server,
        pytest.raises(PackRefusal, match=r"move-0\.toml .* altered"),
    ):
        shelf.install(server.url)


def test_https_needs_a_certificate_that_the_box_believes(shelf, studio, tmp_path, program, monkeypatch):
    certificate, key = tmp_path / "server.crt", tmp_path / "server.key"
    request = "req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1".split()  # noqa: SIM905
    subprocess.run([program("openssl"), *request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    (tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(certificate, key)
    with web_server(studio.sign(1, moves("wave")), tls=tls) as server:
        with pytest.raises(PackRefusal, match="CERTIFICATE_VERIFY_FAILED"):
            shelf.install(server.url)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert shelf.install(server.url).fetched == 1
