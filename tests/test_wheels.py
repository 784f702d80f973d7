"""Members of a wheel, from a package index of the test's own."""

import hashlib
import io
import os
import random
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from kg import KgError
from kg.wheels import fetch_members

WHEEL, TABLE, BALLAST = "toy_data-1.0-py3-none-any.whl", b"gene\nFBN1\n", 2_000_000
WANTED = {"toy/genes.tsv": hashlib.sha256(TABLE).hexdigest()}


def wheel():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("toy/genes.tsv", TABLE)
        archive.writestr("toy/ballast", random.Random(0).randbytes(BALLAST))
        archive.writestr("toy_data-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: toy-data\nVersion: 1.0\n")
        archive.writestr("toy_data-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    return content.getvalue()


class Index(BaseHTTPRequestHandler):
    def do_HEAD(self):
        is_wheel = self.path.endswith(".whl")
        body = wheel() if is_wheel else f'<!DOCTYPE html><a href="/{WHEEL}">{WHEEL}</a>'.encode()
        asked = self.headers["Range"] if self.server.has_ranges else None
        self.send_response(206 if asked else 200)
        if asked:
            first, last = map(int, asked.removeprefix("bytes=").split("-"))
            self.send_header("Content-Range", f"bytes {first}-{last}/{len(body)}")
            body = body[first : last + 1]
        self.send_header("Content-Type", "application/zip" if is_wheel else "text/html")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def do_GET(self):
        body = self.do_HEAD()
        self.server.sent += len(body)
        self.wfile.write(body)


@pytest.fixture
def index(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Index) as server:
        server.sent, server.has_ranges = 0, True
        for name in [name for name in os.environ if name.startswith("PIP_")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{server.server_port}/simple")
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("has_ranges", [True, False])
def test_only_the_wanted_members_come_if_the_index_has_ranges(index, tmp_path, has_ranges):
    index.has_ranges = has_ranges
    fetch_members("toy-data==1.0", WANTED, tmp_path)
    assert [file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()] == [TABLE]
    assert (index.sent < BALLAST / 10) == has_ranges


def test_a_member_with_another_checksum_is_not_kept(index, tmp_path):
    with pytest.raises(KgError, match="pinned checksum"):
        fetch_members("toy-data==1.0", dict.fromkeys(WANTED, "0" * 64), tmp_path)
    assert not [file for file in tmp_path.rglob("*") if file.is_file()]
