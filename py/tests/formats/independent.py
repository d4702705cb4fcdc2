"""Second opinions for format cases, which share no code with Tabloc's parsers."""

import codecs
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from lxml import etree


def decoded(data: bytes) -> str:
    """For blanking: a byte order mark and line ends stay, and no byte is lost."""
    if data.startswith(codecs.BOM_UTF16_LE) or data[1:2] == b"\0":
        return data.decode("utf-16-le")
    if data.startswith(codecs.BOM_UTF16_BE) or data[:1] == b"\0":
        return data.decode("utf-16-be")
    return data.decode("utf-8", "surrogateescape")


def without(data: bytes, *patterns: str) -> str:
    """The text with each pattern's matches cut out, in turn. A dot matches line ends."""
    text = decoded(data)
    for pattern in patterns:
        text = re.sub(pattern, "", text, flags=re.DOTALL)
    return text


def xml_root(data: bytes):
    return etree.fromstring(data, etree.XMLParser(resolve_entities=False, no_network=True))


def xml_errors(data: bytes) -> list[str]:
    try:
        xml_root(data)
    except etree.XMLSyntaxError as error:
        return [error.msg]
    return []


def xml_entity_blow_up(root: str, body: str) -> bytes:
    """`body` uses `&big;`, which stands for ten thousand million characters."""
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    entities = f'<!ENTITY e0 "0123456789">{levels}<!ENTITY big "&e9;">'
    return f"<!DOCTYPE {root} [{entities}]>{body}".encode()


def run_consumer(command: list[str], files: dict[str, bytes]) -> subprocess.CompletedProcess[str]:
    """Run a program in a fresh folder that holds `files`. Skips the test if it is not installed."""
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        return subprocess.run(
            command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=60
        )
