"""Small OpenDocument files: one of each kind, or one round a given body."""

from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

KINDS = {"odt": "text", "odp": "presentation", "ods": "spreadsheet"}
_HERE = Path(__file__).parent
_OASIS = "urn:oasis:names:tc:opendocument:xmlns"
_NAMESPACES = {
    **{
        name: f"{_OASIS}:{name}:1.0"
        for name in ("office", "text", "style", "table", "presentation", "chart", "manifest")
    },
    "draw": f"{_OASIS}:drawing:1.0",
    "fo": f"{_OASIS}:xsl-fo-compatible:1.0",
    "svg": f"{_OASIS}:svg-compatible:1.0",
    "of": f"{_OASIS}:of:1.2",
    "dc": "http://purl.org/dc/elements/1.1/",
    "xlink": "http://www.w3.org/1999/xlink",
    "loext": "urn:org:documentfoundation:names:experimental:office:xmlns:loext:1.0",
    "calcext": "urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0",
}


def piece(name: str) -> str:
    return (_HERE / f"{name}.xml").read_text("utf-8")


def _part(root: str, content: str) -> str:
    declared = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in _NAMESPACES.items())
    start = f'<{root} {declared} {root.partition(":")[0]}:version="1.3">'
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{start}{content}</{root}>'


def _content(kind: str, body: str) -> str:
    styles = f"<office:automatic-styles>{piece('automatic')}</office:automatic-styles>"
    inner = f"{styles}<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    return _part("office:document-content", inner)


def build(extension: str, body: str | None = None, others: dict[str, bytes] | None = None) -> bytes:
    media = "application/vnd.oasis.opendocument."
    title = "<dc:title>The summer menu</dc:title><dc:language>en-GB</dc:language>"
    parts = {
        "content.xml": _content(KINDS[extension], piece(extension) if body is None else body),
        "styles.xml": _part("office:document-styles", piece("styles")),
        "meta.xml": _part("office:document-meta", f"<office:meta>{title}</office:meta>"),
        "settings.xml": _part("office:document-settings", ""),
        "Object 1/content.xml": _content("chart", piece("chart")),
    }
    types = {"/": media + KINDS[extension], "Object 1/": media + "chart"}
    entries = "".join(
        f'<manifest:file-entry manifest:full-path="{name}" manifest:media-type="{kind}"/>'
        for name, kind in (types | dict.fromkeys(parts, "text/xml")).items()
    )
    parts["META-INF/manifest.xml"] = _part("manifest:manifest", entries)
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        archive.writestr(ZipInfo("mimetype"), types["/"], ZIP_STORED)
        for name, text in {**parts, **(others or {})}.items():
            data = text.encode(errors="surrogatepass") if isinstance(text, str) else text
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED)
    return packed.getvalue()
