"""A Word document with a table of contents, hidden notes, and texts outside its paragraphs."""

from tests.formats.word import SCHEMAS, build, part, relationships, run, unzipped, zipped

HIDDEN = "<w:vanish/>"
STYLES = (
    '<w:docDefaults><w:rPrDefault><w:rPr><w:sz w:val="22"/></w:rPr></w:rPrDefault></w:docDefaults>'
    '<w:style w:type="paragraph" w:styleId="Heading1"><w:name w:val="heading 1"/>'
    '<w:rPr><w:b/><w:i/><w:sz w:val="40"/><w:szCs w:val="22"/></w:rPr></w:style>'
    f'<w:style w:type="paragraph" w:styleId="Aside"><w:rPr>{HIDDEN}</w:rPr></w:style>'
    f'<w:style w:type="character" w:styleId="Secret"><w:rPr>{HIDDEN}</w:rPr></w:style>'
)
NUMBERING = (
    '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/>'
    '<w:lvlText w:val="Article %1"/></w:lvl>'
    '<w:lvl w:ilvl="1"><w:lvlText w:val="Unused %2"/></w:lvl></w:abstractNum>'
    '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
)
TAB = "<w:r><w:tab/></w:r>"


def edge(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def begin(instruction):
    return f"{edge('begin')}<w:r><w:instrText>{instruction}</w:instrText></w:r>{edge('separate')}"


def paragraphs(*contents):
    return "".join(f"<w:p>{content}</w:p>" for content in contents)


def heading(name, content):
    return (
        '<w:pPr><w:pStyle w:val="Heading1"/><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>'
        f'<w:bookmarkStart w:id="{name[-1]}" w:name="{name}"/>{content}'
        f'<w:bookmarkEnd w:id="{name[-1]}"/>'
    )


def entry(name, content):
    page = f"{TAB}{begin(f'PAGEREF {name}')}{run('1')}{edge('end')}"
    return f'<w:hyperlink w:anchor="{name}">{content}{page}</w:hyperlink>'


def agreement():
    body = paragraphs(
        begin("TOC") + entry("_Toc1", run("Article 1") + TAB + run("Change orders")),
        edge("end"),
        heading("_Toc1", run("Change orders")),
        run("The rules in ")
        + begin("REF _Toc1")
        + run("Change orders")
        + edge("end")
        + run(" apply."),
        run("The client pays in thirty days")
        + run(" (secret: or ninety)", HIDDEN)
        + run(" at most."),
        run("A secret note for the lawyers.", HIDDEN),
        '<w:pPr><w:pStyle w:val="Aside"/></w:pPr>' + run("A secret aside."),
        run("Prices are ", '<w:rFonts w:ascii="Arial"/>')
        + run("fixed for now.", '<w:rFonts w:ascii="Courier"/>'),
    )
    mark = '<w:r><w:pict><v:shape><v:textpath string="Not for signature"/></v:shape></w:pict></w:r>'
    others = {
        "styles": part("styles", STYLES),
        "numbering": part("numbering", NUMBERING),
        "header": part("hdr", paragraphs(mark)),
        "comments": part(
            "comments", f'<w:comment w:id="0">{paragraphs(run("Is this fair?"))}</w:comment>'
        ),
    }
    return titled(build(body + '<w:sectPr><w:cols w:num="2"/><w:docGrid/></w:sectPr>', others))


def titled(data):
    core = f'<Relationship Id="c" Type="{SCHEMAS}/core-properties" Target="docProps/core.xml"/>'
    return zipped(
        unzipped(data)
        | {
            "_rels/.rels": relationships({"officeDocument": "word/document.xml"}, core),
            "docProps/core.xml": "<c><title>Supply agreement</title><creator>Ann</creator></c>",
        }
    )
