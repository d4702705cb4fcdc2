"""Builds Word documents for tests, and looks inside them without Tabloc's reader."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from tests.formats.independent import xml_root

SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f"{SCHEMAS}/wordprocessingml/2006/main"
W = f"{{{MAIN}}}"
RELATIONSHIPS = f"{SCHEMAS}/officeDocument/2006/relationships"
NAMESPACES = (
    f'xmlns:w="{MAIN}" xmlns:r="{RELATIONSHIPS}" xmlns:v="urn:schemas-microsoft-com:vml" '
    f'xmlns:mc="{SCHEMAS}/markup-compatibility/2006" xmlns:a="{SCHEMAS}/drawingml/2006/main" '
    f'xmlns:wp="{SCHEMAS}/drawingml/2006/wordprocessingDrawing" '
    'xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape"'
)


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def part(root, content):
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<w:{root} {NAMESPACES}>{content}</w:{root}>'


def note(kind, text):
    content = f"<w:p><w:r><w:{kind}Ref/></w:r>{run(text)}</w:p>"
    return part(f"{kind}s", f'<w:{kind} w:id="2">{content}</w:{kind}>')


OTHER_PARTS = {
    "header": part("hdr", f"<w:p>{run('Our menu')}</w:p>"),
    "footer": part(
        "ftr", f'<w:p>{run("Page ")}<w:fldSimple w:instr="PAGE">{run("1")}</w:fldSimple></w:p>'
    ),
    "footnotes": note("footnote", "Two at least."),
    "endnotes": note("endnote", "Prices may change."),
    "styles": part(
        "styles",
        '<w:docDefaults><w:rPrDefault><w:rPr><w:lang w:val="en-US"/></w:rPr></w:rPrDefault>'
        "</w:docDefaults>",
    ),
}


def relationships(targets, more=""):
    listed = "".join(
        f'<Relationship Id="{kind}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    namespace = f"{SCHEMAS}/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{listed}{more}</Relationships>'


def zipped(members):
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return packed.getvalue()


def unzipped(data):
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def build(body, others=None):
    others = others or {}
    kinds = {"document": "document.main"} | {name: name for name in others}
    types = "".join(
        f'<Override PartName="/word/{name}.xml" ContentType='
        f'"application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml"/>'
        for name, kind in kinds.items()
    )
    link = (
        f'<Relationship Id="link" Type="{RELATIONSHIPS}/hyperlink" '
        'Target="https://example.com/" TargetMode="External"/>'
    )
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
            '<Default Extension="rels" '
            f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>',
            "_rels/.rels": relationships({"officeDocument": "word/document.xml"}),
            "word/document.xml": part("document", f"<w:body>{body}</w:body>"),
            "word/_rels/document.xml.rels": relationships({n: f"{n}.xml" for n in others}, link),
            **{f"word/{name}.xml": content for name, content in others.items()},
        }
    )


def paragraph_texts(data):
    """A text box's paragraphs stand apart from the one that holds the box."""
    spelling = {"tab": "\t", "br": "\n"}
    texts = []
    for name, content in unzipped(data).items():
        for paragraph in xml_root(content).iter("{*}p") if name.endswith(".xml") else ():
            own = paragraph.iterfind(".//{*}r/*")
            texts.append(
                "".join(
                    (e.text or "") if e.tag.endswith("}t") else spelling.get(local(e), "")
                    for e in own
                    if next(e.iterancestors("{*}p")) is paragraph
                )
            )
    return texts


def local(element):
    return element.tag.rpartition("}")[2]
