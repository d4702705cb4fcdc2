import re
from io import BytesIO

import docx

from tabloc.model.runs import MARKUP, Code, spelled
from tests.formats import word
from tests.formats.case import FIXTURES, FormatCase
from tests.formats.independent import without, xml_entity_blow_up, xml_errors

_WITH_TEXT = re.compile(r"word/(document|header\d*|footer\d*|footnotes|endnotes|comments)\.xml")
_LANGUAGE = r"<w:(lang|themeFontLang)\b[^>]*>"


class WordCase(FormatCase):
    def fixture(self, name=None):
        return self.packed(self.sample(name))

    def sample(self, name):
        return (FIXTURES / "docx/body.xml").read_text("utf-8")

    def packed(self, text):
        return word.build(text, word.OTHER_PARTS)


def errors(data):
    members = word.unzipped(data)
    found = [e for name in members if name.endswith(".xml") for e in xml_errors(members[name])]
    try:
        docx.Document(BytesIO(data))
    except (KeyError, ValueError, SyntaxError) as error:
        found.append(str(error))
    return found


def blank(data):
    """Where text is divided into runs may change, but not what else the runs hold."""
    members = []
    for name, content in word.unzipped(data).items():
        if _WITH_TEXT.fullmatch(name):
            content = without(
                content,
                r"<w:t(?: [^>]*)?>[^<]*</w:t>|</?w:r(?: [^>]*)?>|<w:rPr>.*?</w:rPr>|<w:rPr ?/>",
                r"<w:(proofErr|lastRenderedPageBreak)\b[^>]*>",
                r'<w:bookmarkStart w:id="\d+" w:name="_GoBack"/><w:bookmarkEnd[^>]*>',
                r'(?<= descr=")[^"]*',
                r'(?<= w:tooltip=")[^"]*',
                r"(?<=>)\s+(?=<)",
            )
        elif name in ("word/styles.xml", "word/settings.xml"):
            content = without(content, _LANGUAGE)
        members.append((name, content))
    return members


def text_of(runs):
    """Which style needs no tag depends on the text. test_docx.py checks each letter's style."""

    def shown(run):
        if not isinstance(run, Code) or run.type != MARKUP:
            return spelled((run,))
        if re.fullmatch(r"</?(b|i|u|s|sub|sup|color|style)\d*>", run.data):
            return ""
        return {"<tab/>": "\t", "<br/>": "\n"}.get(run.data, f"⟦{run.data}⟧")

    return "".join(map(shown, runs))


def with_main_part(content):
    return word.zipped(word.unzipped(word.build("")) | {"word/document.xml": content})


CASE = WordCase(
    format="docx",
    fixtures=("menu.docx",),
    errors=errors,
    blank=blank,
    texts=word.paragraph_texts,
    normalise=lambda text: re.sub(r"\r\n?", "\n", text).strip(),
    text_of=text_of,
    corpus=("docx/*",),
    is_text=False,
    nested=lambda depth: word.build(
        f"{'<w:customXml>' * depth}<w:p>{word.run('Deep text')}</w:p>{'</w:customXml>' * depth}"
    ),
    blow_ups={
        "entities": lambda: with_main_part(
            xml_entity_blow_up("document", "<document>&big;</document>")
        )
    },
)
