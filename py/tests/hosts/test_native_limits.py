"""Oversize replies, read-only files and failing databases."""

import asyncio
import gzip
from contextlib import aclosing

import pytest

from tabloc.errors import FormatError, StorageError, StorageFullError
from tabloc.hosts.native.disk import replace_file
from tabloc.hosts.native.storage import FileStorage
from tabloc.hosts.native.transport import HttpxTransport
from tabloc.providers.http import HttpRequest
from tabloc.store.database import Database
from tabloc.translator.transport import TransportError


@pytest.mark.parametrize("packed", [False, True])
async def test_a_reply_is_cut_off_after_decompression(monkeypatch, packed):
    monkeypatch.setattr("tabloc.translator.transport.MAX_REPLY_BYTES", 1000)
    sizes = [1000, 1001]

    async def answer(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        body = b"x" * sizes.pop(0)
        head = b"HTTP/1.0 200 OK\r\n" + b"Content-Encoding: gzip\r\n" * packed
        writer.write(head + b"\r\n" + (gzip.compress(body) if packed else body))
        writer.close()

    server = await asyncio.start_server(answer, "127.0.0.1", 0)
    async with server, aclosing(HttpxTransport()) as transport:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/"
        request = HttpRequest("GET", url, {}, b"")
        assert (await transport.send(request, 10)).body == b"x" * 1000
        with pytest.raises(TransportError, match="too-large"):
            await transport.send(request, 10)


def test_a_read_only_file_is_left_alone(tmp_path):
    path = tmp_path / "de.json"
    path.write_text("old")
    path.chmod(0o444)
    with pytest.raises(FormatError, match=r"de\.json: it is read-only"):
        replace_file(path, b"new")
    assert path.read_text() == "old"


async def test_a_full_or_damaged_database_is_named_with_the_way_on(tmp_path):
    path = tmp_path / "store.db"
    database = Database(FileStorage(path))
    async with database.writing():
        database.connection.execute("PRAGMA max_page_count = 1")
        with pytest.raises(StorageFullError, match=r"store\.db.*Free some space"):
            database.set_setting("large", "x" * 1_000_000)
    path.write_bytes(b"\xff" * path.stat().st_size)
    with pytest.raises(StorageError, match=r"store\.db.*damaged.*move it away"):
        async with database.reading():
            database.setting("large")
    await database.close()
