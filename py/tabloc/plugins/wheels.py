"""Reads what a wheel, or a bundle of installed files, says about itself. It runs none of it."""

import io
import re
from email import message_from_string
from importlib import metadata
from zipfile import BadZipFile, Path, ZipFile

from tabloc.errors import TablocError

_is_standard = re.compile(r"[\w.]+-\d[\w.!+]*(?:-\d\w*)?(?:-[\w.]+){3}\.whl").fullmatch


def distributions_in(archive: bytes) -> list[metadata.Distribution]:
    """There are none in what is not a ZIP archive."""
    try:
        root = Path(ZipFile(io.BytesIO(archive)))
    except BadZipFile:
        return []
    folders = (folder for folder in root.iterdir() if folder.name.endswith(".dist-info"))
    return [metadata.PathDistribution(folder) for folder in folders]


def standard_name(file_name: str, wheel: bytes) -> str:
    """An installer goes by a wheel's file name, which a second download changes to "… (1).whl"."""
    if _is_standard(file_name):
        return file_name
    for distribution in distributions_in(wheel):
        tags = message_from_string(distribution.read_text("WHEEL") or "").get_all("Tag")
        if tags and distribution.read_text("METADATA"):
            parts = zip(*(tag.strip().split("-") for tag in tags), strict=False)
            fields = [distribution.name, distribution.version, *map(_joined, parts)]
            return "-".join(field.replace("-", "_") for field in fields) + ".whl"
    raise TablocError(f"{file_name} is not a Python wheel.")


def _joined(alternatives: tuple[str, ...]) -> str:
    return ".".join(dict.fromkeys(alternatives))
