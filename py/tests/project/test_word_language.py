import pytest

from tests.formats.word import build, run
from tests.support import add

ENGLISH = "The client pays within thirty days of the date of the invoice."
GERMAN = "Der Kunde zahlt innerhalb von dreißig Tagen."
LABELS = "Name (Do not change) Description (Do not change) Page Maximum 200 signs Date Status Page"


def word_file(text, proofed=""):
    properties = proofed and f'<w:lang w:val="{proofed}"/>'
    return build(f"<w:p>{run(text, properties)}</w:p>")


@pytest.mark.parametrize(
    ("name", "text", "proofed", "locale"),
    [
        ("in.docx", ENGLISH, "en-US", "en"),
        ("in.docx", ENGLISH, "", "en"),
        ("in.docx", "Klien membayar dalam waktu tiga puluh hari.", "id-ID", "id"),
        ("Terms.UK.docx", ENGLISH, "en-GB", "en"),
        ("de.docx", GERMAN, "en-US", "de"),
        ("list.docx", LABELS, "de-DE", "en"),
        ("menu.docx", f"Café déjà vu, crème brûlée. Green tea, large pot. {ENGLISH}", "", "en"),
        ("list.docx", f"{GERMAN} Die Ware bleibt bis dahin unser Eigentum.", "de-DE", "de-DE"),
    ],
)
async def test_a_short_text_and_its_proofing_beat_a_name(project, name, text, proofed, locale):
    await add(project, {name: word_file(text, proofed)})
    assert [source.locale for source in project.files.sources()] == [locale]


async def test_two_names_that_are_words_do_not_make_each_other_languages(project):
    await add(project, {"no.docx": word_file(ENGLISH), "it.docx": word_file(f"Note: {ENGLISH}")})
    assert [source.locale for source in project.files.sources()] == ["en", "en"]
