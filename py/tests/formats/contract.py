"""A contract as Word leaves one after years of edits."""

from tests.formats.word import RELATIONSHIPS, SCHEMAS, build, part, run, unzipped, zipped

DRAWING = f'xmlns:a="{SCHEMAS}/drawingml/2006/main"'
STYLES = (
    '<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Arial"/><w:sz w:val="22"/></w:rPr>'
    '</w:rPrDefault></w:docDefaults><w:style w:type="character" w:styleId="Term"><w:rPr><w:b/>'
    '</w:rPr></w:style><w:style w:type="paragraph" w:styleId="Kop1"><w:name w:val="heading 1"/>'
    '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr><w:rPr><w:b/></w:rPr></w:style>'
)
NUMBERING = (
    '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/>'
    '<w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl><w:lvl w:ilvl="1">'
    '<w:start w:val="1"/><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="%1(%2)"/></w:lvl>'
    '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
)
SERIES = (
    "<c:ser><c:cat><c:strRef><c:f>Sheet1!$A$2</c:f><c:strCache><c:pt idx='0'><c:v>First year</c:v>"
    "</c:pt></c:strCache></c:strRef></c:cat><c:val><c:numRef><c:numCache><c:pt idx='0'><c:v>4</c:v>"
    "</c:pt></c:numCache></c:numRef></c:val></c:ser>"
)
CHART = (
    f'<c:chartSpace xmlns:c="{SCHEMAS}/drawingml/2006/chart" {DRAWING}><c:title><c:tx><c:rich><a:p>'
    f"<a:r><a:t>Fees by year</a:t></a:r></a:p></c:rich></c:tx></c:title>{SERIES * 2}</c:chartSpace>"
)
HEADING = '<w:pPr><w:pStyle w:val="Kop1"/></w:pPr>'
ITEM = '<w:pPr><w:numPr><w:ilvl w:val="1"/><w:numId w:val="1"/></w:numPr></w:pPr>'
NOTE = '<w:r><w:footnoteReference w:id="7"/></w:r>'


def bookmarked(name, content):
    number = len(name)
    start = f'<w:bookmarkStart w:id="{number}" w:name="{name}"/>'
    return f'{start}{content}<w:bookmarkEnd w:id="{number}"/>'


def field(instruction, result):
    return f'<w:fldSimple w:instr="{instruction}">{run(result)}</w:fldSimple>'


def spaced(text):
    words = enumerate(text.split())
    return "".join(run(f"{word} ", f'<w:spacing w:val="{n % 3}"/>') for n, word in words)


def with_related(data, **parts):
    """By the type of their relationship to the body."""
    members, listing = unzipped(data), "word/_rels/document.xml.rels"
    for kind, content in parts.items():
        members[f"word/{kind}.xml"] = content
        added = f'<Relationship Id="{kind}" Type="{RELATIONSHIPS}/{kind}" Target="{kind}.xml"/></'
        members[listing] = members[listing].replace(b"</", added.encode())
    return zipped(members)


def contract():
    supplier = bookmarked("term", run("Supplier", '<w:rStyle w:val="Term"/>'))
    paragraphs = [
        HEADING + bookmarked("_Ref100", run("Terms of ") + run("payment", "<w:b/>")),
        ITEM + run("The ") + supplier + run(" sends an ") + run("invoice", '<w:sz w:val="22"/>')
        + run(" under clause ") + field("REF _Ref100 \\r \\h", "1") + run(" every month.") + NOTE,
        ITEM + spaced("Each party keeps a copy of") + run("this agreement", "<w:i/>") + run("."),
        run("Interest is due ") + bookmarked("_Toc12345", run("after thirty days"))
        + run(". It is added ") + run("to the next bill", '<w:kern w:val="2"/>') + run("."),
        HEADING + run("Other matters"),
    ]  # fmt: skip
    body = "".join(f"<w:p>{paragraph}</w:p>" for paragraph in paragraphs)
    body += f"<w:tbl><w:tr><w:tc><w:p>{run('Signed for the buyer')}</w:p></w:tc></w:tr></w:tbl>"
    note = f'<w:footnote w:id="7"><w:p>{run("Or as agreed in writing.")}</w:p></w:footnote>'
    others = {"styles": STYLES, "numbering": NUMBERING, "footnotes": note}
    parts = {name: part(name, content) for name, content in others.items()}
    return with_related(build(body, parts), chart=CHART)
