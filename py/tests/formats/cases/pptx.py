import re
from functools import cache
from io import BytesIO

from pptx import Presentation
from pptx.util import Pt

from testkit.decks import saved
from tests.formats import word
from tests.formats.case import FormatCase
from tests.formats.cases.docx import text_of
from tests.formats.independent import without, xml_entity_blow_up, xml_errors, xml_root

SLIDE = "ppt/slides/slide1.xml"


@cache
def menu():
    deck = Presentation()
    deck.core_properties.title = ""
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = "Café déjà vu"
    body = slide.placeholders[1].text_frame
    body.text = "Open every day\nSoup for {{name}}"
    paragraph = body.add_paragraph()
    for text in ("Try the ", "fresh", " bread today"):
        run = paragraph.add_run()
        run.text, run.font.bold = text, text == "fresh" or None
    table = slide.shapes.add_table(1, 2, Pt(36), Pt(490), Pt(400), Pt(30)).table
    table.cell(0, 0).text, table.cell(0, 1).text = "Green tea", "Black coffee"
    slide.notes_slide.notes_text_frame.text = "Greet the guests"
    for layout in list(deck.slide_layouts):
        if layout != slide.slide_layout:
            deck.slide_layouts.remove(layout)
    return word.zipped(word.unzipped(saved(deck)))


class DeckCase(FormatCase):
    def fixture(self, name=None):
        return menu()

    def sample(self, name):
        return word.unzipped(menu())[SLIDE].decode()

    def packed(self, text):
        return with_slide(lambda _: text.encode(errors="surrogatepass"))


def errors(data):
    members = word.unzipped(data)
    found = [e for name in members if name.endswith(".xml") for e in xml_errors(members[name])]
    try:
        Presentation(BytesIO(data))
    except (KeyError, ValueError, SyntaxError) as error:
        found.append(str(error))
    return found


def blank(data):
    runs = r"<a:r>.*?</a:r>|<a:br>.*?</a:br>"
    members = word.unzipped(data)
    members.pop("docProps/thumbnail.jpeg", None)  # It is a picture of the text.
    members["_rels/.rels"] = re.sub(
        rb"<Relationship [^>]*/thumbnail[^>]*>", b"", members["_rels/.rels"]
    )
    return [
        (name, without(content, runs) if re.match(r"ppt/(notesS|s)lides/\w+\.", name) else content)
        for name, content in members.items()
    ]


def texts(data):
    return [
        "".join(e.text or "\n" for e in paragraph.iter("{*}t", "{*}br"))
        for name, content in word.unzipped(data).items()
        if re.match(r"ppt/(notesS|s)lides/\w+\.", name)
        for paragraph in xml_root(content).iter("{*}p")
    ]


def with_slide(change):
    members = word.unzipped(menu())
    return word.zipped(members | {SLIDE: change(members[SLIDE])})


def grouped(depth):
    end = b"</p:spTree>"
    return with_slide(
        lambda xml: xml.replace(end, b"<p:grpSp>" * depth + b"</p:grpSp>" * depth + end)
    )


CASE = DeckCase(
    format="pptx",
    fixtures=("menu.pptx",),
    errors=errors,
    blank=blank,
    texts=texts,
    normalise=lambda text: re.sub(r"\r\n?", "\n", text).strip(),
    text_of=text_of,
    is_text=False,
    nested=grouped,
    blow_ups={
        "entities": lambda: with_slide(lambda _: xml_entity_blow_up("sld", "<sld>&big;</sld>"))
    },
)
