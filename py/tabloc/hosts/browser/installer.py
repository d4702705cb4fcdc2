"""Installs wheels with micropip, and bundles their files so that later starts need neither."""

import importlib
import io
import re
import site
import tempfile
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from tabloc.errors import TablocError
from tabloc.hosts.browser.optional_libraries import load_optional

if TYPE_CHECKING:
    from importlib.metadata import Distribution

_NAME = re.compile(r"[A-Za-z0-9][\w.-]*")


class MicropipInstaller:
    async def install(self, wanted: str, wheel: bytes | None, index: str) -> tuple[str, bytes]:
        micropip = await _micropip()
        name = wanted.partition("-")[0] if wheel is not None else _name_in(wanted)
        with tempfile.TemporaryDirectory() as folder:
            requirement = wanted
            if wheel is not None:
                path = Path(folder, PurePosixPath(wanted).name)
                path.write_bytes(wheel)
                requirement = f"emfs:{path}"
            try:
                await self.uninstall(name)
                await micropip.install(requirement, index_urls=[index])
            except Exception as error:
                cause = str(error).strip().partition("\n")[0] or type(error).__name__
                raise TablocError(f"{wanted} could not be installed: {cause}") from None
        if not (distribution := _installed(name)):
            raise TablocError(f"{wanted} is part of Tabloc, and not a plug-in.")
        return distribution.name, _bundle(distribution)

    def restore(self, bundle: bytes) -> None:
        from zipfile import ZipFile

        with ZipFile(io.BytesIO(bundle)) as archive:
            archive.extractall(site.getsitepackages()[0])
        importlib.invalidate_caches()

    async def uninstall(self, name: str) -> None:
        if _installed(name):
            (await _micropip()).uninstall(name)


async def _micropip() -> Any:
    await load_optional("micropip", "installing plug-ins")
    return importlib.import_module("micropip")


def _name_in(requirement: str) -> str:
    name = _NAME.match(requirement)
    return name[0] if name else requirement


def _installed(name: str) -> "Distribution | None":
    """A distribution that micropip installed. The app's own have no record of their files."""
    from importlib import metadata

    return next((found for found in metadata.distributions(name=name) if found.files), None)


def _bundle(root: "Distribution") -> bytes:
    from zipfile import ZIP_DEFLATED, ZipFile

    buffer = io.BytesIO()
    needed = [root]
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for distribution in needed:
            for file in distribution.files or ():
                if ".." not in file.parts and str(file) not in archive.NameToInfo:
                    archive.writestr(str(file), file.read_binary())
            for requirement in distribution.requires or ():
                found = _installed(_name_in(requirement))
                if found and all(found.name != known.name for known in needed):
                    needed.append(found)
    return buffer.getvalue()
