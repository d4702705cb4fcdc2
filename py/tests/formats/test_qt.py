import re
from pathlib import Path

import pytest

from tabloc.formats.accelerators import with_accelerator
from tabloc.formats.base import Found, Output
from tabloc.inline.plurals import categories
from tests.formats.cases.qt import LRELEASE
from tests.formats.independent import run_consumer
from tests.formats.xml_steps import fixture, opened, plural, sources, written

CUPS = "Receipt|%n cup(s)"


def ts(*messages, language="de"):
    return f'<TS language="{language}"><context><name>C</name>{"".join(messages)}</context></TS>'


def message(source, translation="", attributes=' type="unfinished"'):
    return (
        f"<message><source>{source}</source>"
        f"<translation{attributes}>{translation}</translation></message>"
    )


def forms_for(locale):
    names = categories(locale, "integer")
    output = Output(plural("integer", **{name: name for name in names}))
    return written(fixture("qt/app.ts"), locale, {CUPS: output})


def test_comments_tell_messages_apart_and_obsolete_ones_are_not_blocks():
    document = fixture("qt/app.ts")
    assert [(block.id, block.note) for block in document.blocks][:4] == [
        ("Menu|Café déjà vu", "The name above the menu"),
        ("Menu|Order|verb", "verb"),
        ("Menu|Order|noun", "noun"),
        ("Receipt|&Print %1 for <b>%2</b>", ""),
    ]


@pytest.mark.parametrize(
    ("locale", "forms"),
    [
        ("pl", "one few many"),
        ("ar", "zero one two few many other"),
        ("lv", "one other zero"),
        ("fr", "one other"),
        ("he", "one other"),
        ("tr", "other"),
    ],
)
def test_forms_are_in_qts_order(locale, forms):
    assert re.findall("<numerusform>(.*)</", forms_for(locale)) == forms.split()


@pytest.mark.parametrize(
    "locale",
    ["cs", "cy", "ga", "hu", "is", "lt", "mk", "mt", "pt-BR", "pt-PT", "ro", "ru", "sl", "zh-Hans"],
)
def test_qt_counts_as_many_forms(locale):
    text = forms_for(locale)
    command = [str(Path(LRELEASE).with_name("lconvert")), "-of", "po", "app.ts"]
    count = re.search(r"nplurals=(\d)", run_consumer(command, {"app.ts": text.encode()}).stdout)
    assert text.count("<numerusform>") == int(count[1])


def test_unfinished_and_vanished_texts_are_drafts_until_confirmed():
    document = opened("a.ts", ts(message("Tea"), message("Milk"), language="en"))
    existing = ts(message("Tea", "Tee"), message("Milk", "Milch", ' type="vanished"'))
    assert document.read_translation(existing.encode(), "de") == {
        "C|Tea": Found(("Tee",), draft=True),
        "C|Milk": Found(("Milch",), draft=True),
    }
    text = written(document, "de", {"C|Tea": "Tee", "C|Milk": "Milch"}, existing)
    assert text == ts(message("Tea", "Tee", ""), message("Milk", "Milch", ""))


def test_no_translation_leaks_into_another_language():
    document = opened(
        "a.ts", ts(message("Tea", "Tee", ""), message("Old", "Alt", ' type="vanished"'))
    )
    expected = ts(message("Tea"), message("Old", "", ' type="vanished"'), language="pt_BR")
    assert written(document, "pt-BR", {}) == expected


def test_a_source_language_file_gives_its_own_plural_forms():
    forms = "<numerusform>%n cup</numerusform><numerusform>%n cups</numerusform>"
    entry = message("%n cup(s)", forms, "").replace("<message", '<message numerus="yes"')
    document = opened("a.ts", ts(entry, language="en_US"))
    assert sources(document) == {"C|%n cup(s)": "{n, plural, one {%n cup} other {%n cups}}"}
    assert document.found == {}


def test_a_person_edits_the_longest_variant_and_the_others_stay():
    variants = "<lengthvariant>Schwarztee</lengthvariant><lengthvariant>Tee</lengthvariant>"
    existing = ts(message("Tea", variants, ' variants="yes"'))
    document = opened("a.ts", existing)
    assert document.found["de"]["C|Tea"].runs == ("Schwarztee",)
    text = written(document, "de", {"C|Tea": "Grüntee"}, existing)
    assert text == existing.replace("Schwarz", "Grün")
    assert written(document, "fr", {"C|Tea": "Thé"}) == ts(message("Tea", "Thé", ""), language="fr")


def test_control_characters_are_bytes():
    document = opened("a.ts", ts(message('Bell<byte value="x7"/>')))
    assert 'Glocke<byte value="x7"/>' in written(document, "de", {"C|Bell\x07": "Glocke\x07"})


def test_a_new_context_is_added_with_only_its_new_messages():
    document = fixture("qt/app.ts")
    text = written(document, "de", {"Menu|Order|noun": "Bestellung"}, ts(message("Tea", "Tee", "")))
    assert re.findall("<(?:name|source)>(.*?)<", text) == ["C", "Tea", "Menu", "Order"]
    assert document.read_translation(text.encode(), "de").keys() == {"Menu|Order|noun"}


@pytest.mark.parametrize(
    ("source", "reply", "repaired"),
    [
        ("&File", "&Datei", "&Datei"),
        ("&File", "& Datei", "&Datei"),
        ("&Open", "Öffnen", "Ö&ffnen"),
        ("E&xit", "Extra", "E&xtra"),
        ("&Open…", "開く…", "開く(&O)…"),
        ("&Cut and paste", "&Aus & &ein", "&Aus && ein"),
        ("Salt & pepper", "Salz & Pfeffer", "Salz & Pfeffer"),
        ("Ask R&D", "Frag die Forschung", "Frag die Forschung"),
    ],
)
def test_a_machines_text_has_one_accelerator(source, reply, repaired):
    assert with_accelerator((source,), (reply,)) == (repaired,)


def test_a_persons_text_gains_no_accelerator():
    document = opened("a.ts", ts(message("&amp;File")))
    assert ">Datei<" in written(document, "de", {"C|&File": "Datei"})
    assert ">&amp;Datei<" in written(document, "de", {"C|&File": Output(("Datei",), machine=True)})


def test_a_message_that_changed_context_draws_no_others_after_it():
    named = message("Tea").replace("<message", '<message id="tea"')
    document = opened("a.ts", ts(named, message("Milk")))
    existing = ts(named).replace("<name>C", "<name>Old")
    text = written(document, "de", {"C|Milk": "Milch"}, existing)
    assert document.read_translation(text.encode(), "de") == {"C|Milk": Found(("Milch",))}
