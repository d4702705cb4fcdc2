"""Tabloc never writes a file that it would refuse to read."""

import io
import zipfile
from functools import cache, partial

import pytest

from tabloc.errors import FormatError
from tabloc.formats.sizes import MAX_FILE_BYTES, check_size_to_write
from tabloc.repository.archive import ZipFolder
from tabloc.repository.lock import lock_data, read_lock
from tabloc.repository.writing import prepare, write_update
from tabloc.ui.features.repository.page_folder import PageFolder

LINE = b"de.json\tde\ta\t0123456789abcdef\t0123456789abcdef\t-\tperson\n"


@cache
def padding():
    """Comments are quicker to read than half a million entries."""
    return (b"#" * 1023 + b"\n") * (MAX_FILE_BYTES // 1024 + 1)


async def test_a_large_version_1_lock_on_disk_is_upgraded(repo):
    await repo.start({"en.json": '{"a": "Save it"}', "de.json": '{"a": "Sichern"}'})
    repo.write({"tabloc.lock": b"version 1\n" + padding() + LINE})
    assert await repo.update() == [] and repo.written == ["tabloc.lock"]
    assert "\nversion 2\n" in repo.read("tabloc.lock") and len(repo.read("tabloc.lock")) < 200


class PageWithLargeFiles:
    """Answers as static/js/folder/calls.js does."""

    async def ask(self, push, *, most, **call):
        return len(padding()), [padding()] * (len(padding()) <= most)


def zip_with_large_files():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in ("tabloc.lock", "de.json"):
            archive.writestr(name, padding())
    return ZipFolder("shop.zip", buffer.getvalue())


@pytest.mark.parametrize(
    "opened", [zip_with_large_files, lambda: PageFolder(None, PageWithLargeFiles(), 1)]
)
async def test_only_the_lock_may_be_larger_than_a_file(opened):
    folder = opened()
    assert len(await folder.read("tabloc.lock")) > MAX_FILE_BYTES
    with pytest.raises(FormatError, match="over the limit of 50 MB"):
        await folder.read("de.json")


def test_a_lock_past_its_own_limit_is_not_written(monkeypatch):
    monkeypatch.setattr("tabloc.repository.folder.MAX_LOCK_BYTES", 50)
    with pytest.raises(FormatError, match=r"tabloc\.lock.* would be over the limit"):
        lock_data(read_lock(LINE))


async def test_a_translation_past_the_limit_is_not_written(repo, monkeypatch):
    await repo.start({"en.json": '{"a": "Save it"}', "de.json": "{}"})
    (repo.root / "de.json").write_text("{}")
    small = partial(check_size_to_write, limit=10)
    monkeypatch.setattr("tabloc.project.exporting.files.check_size_to_write", small)
    update = await prepare(repo.project, await repo.look())
    await write_update(repo.project, repo.folder, update)
    (error,) = update.errors
    assert error.path == "de.json" and "so it was not written" in error.cause
    assert repo.read("de.json") == "{}"
