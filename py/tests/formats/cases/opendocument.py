import re
from io import BytesIO

from odf import teletype
from odf.opendocument import load
from odf.text import H, P

from testkit import opendocument
from tests.formats import word
from tests.formats.case import FormatCase
from tests.formats.cases.docx import text_of
from tests.formats.independent import without, xml_entity_blow_up, xml_errors


class OpenDocumentCase(FormatCase):
    def fixture(self, name=None):
        return opendocument.build(self.format)

    def sample(self, name):
        return opendocument.piece(self.format)

    def packed(self, text):
        return opendocument.build(self.format, text)


def errors(data):
    members = word.unzipped(data)
    found = [e for name in members if name.endswith(".xml") for e in xml_errors(members[name])]
    is_first_and_stored = data[30:].startswith(b"mimetype" + members["mimetype"])
    return found + ["the media type is not first"] * (not is_first_and_stored)


def texts(data):
    document = load(BytesIO(data))
    return [
        teletype.extractText(paragraph)
        for each in (document, *document.childobjects)
        for kind in (P, H)
        for paragraph in each.getElementsByType(kind)
    ]


def blank(data):
    """Words go, but not a number's, nor anything that is not a span."""
    changing = (
        r"(?<=>)[^<]*[^\d<][^<]*(?=<)",
        r"</?text:span\b[^>]*>|<text:s\b[^>]*>",
        r' fo:(language|country)="[^"]*"',
    )
    return [
        (name, content if "settings" in name or "META" in name else without(content, *changing))
        for name, content in word.unzipped(data).items()
    ]


def case_of(extension):
    def nested(depth):
        body = f"{'<text:section>' * depth}<text:p>Deep text</text:p>{'</text:section>' * depth}"
        return opendocument.build(extension, body)

    entities = xml_entity_blow_up("document", "<document>&big;</document>")
    return OpenDocumentCase(
        format=extension,
        fixtures=(f"menu.{extension}",),
        errors=errors,
        blank=blank,
        texts=texts,
        normalise=lambda text: re.sub(r"\r\n?", "\n", text).strip(),
        text_of=text_of,
        is_text=False,
        nested=nested,
        blow_ups={"entities": lambda: opendocument.build(extension, "", {"content.xml": entities})},
    )


CASES = [case_of(extension) for extension in opendocument.KINDS]
