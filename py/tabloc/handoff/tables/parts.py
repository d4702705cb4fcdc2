"""Packs the parts of a new Word or Excel file."""

import posixpath
from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from tabloc.formats.xml import escape
from tabloc.handoff.detection import TABLE_HEADING

_SCHEMAS = "http://schemas.openxmlformats.org"
RELATIONSHIPS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPES = "application/vnd.openxmlformats-"
_CORE = "docProps/core.xml"

INK, FAINT, CODE, RULE, SHADE = "1F2A37", "66707C", "A23B72", "D0D5DB", "F4F6F8"
"""The colours that both kinds of table use."""


class NewPart(NamedTuple):
    name: str
    content_type: str
    """After `application/vnd.openxmlformats-officedocument.`, and before `+xml`."""
    relationship: str
    xml: str


def packed(title: str, main: NewPart, others: Sequence[NewPart]) -> bytes:
    """The main part refers to the others as rId1, rId2 and so on."""
    folder, file = posixpath.split(main.name)
    types = {part.name: f"officedocument.{part.content_type}" for part in (main, *others)}
    overrides = "".join(
        f'<Override PartName="/{name}" ContentType="{_TYPES}{kind}+xml"/>'
        for name, kind in (types | {_CORE: "package.core-properties"}).items()
    )
    core = f"{_SCHEMAS}/package/2006/relationships/metadata/core-properties"
    members = {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{_TYPES}package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{overrides}</Types>',
        "_rels/.rels": _listing({main.name: f"{RELATIONSHIPS}/{main.relationship}", _CORE: core}),
        f"{folder}/_rels/{file}.rels": _listing(
            {p.name.removeprefix(f"{folder}/"): f"{RELATIONSHIPS}/{p.relationship}" for p in others}
        ),
        _CORE: f'<cp:coreProperties xmlns:cp="{_SCHEMAS}/package/2006/metadata/core-properties"'
        f' xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>{escape(title)}</dc:title>'
        f"<dc:subject>{TABLE_HEADING}</dc:subject></cp:coreProperties>",
        **{part.name: part.xml for part in (main, *others)},
    }
    data = BytesIO()
    with ZipFile(data, "w") as archive:
        for name, xml in members.items():
            text = f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{xml}'
            archive.writestr(ZipInfo(name), text, ZIP_DEFLATED)
    return data.getvalue()


def _listing(kinds: Mapping[str, str]) -> str:
    entries = "".join(
        f'<Relationship Id="rId{number}" Type="{kind}" Target="{target}"/>'
        for number, (target, kind) in enumerate(kinds.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{entries}</Relationships>'
