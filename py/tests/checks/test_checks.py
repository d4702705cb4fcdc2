import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabloc.checks import registry
from tabloc.checks.base import CODES, Check, Flaw, Translation, language_of
from tabloc.checks.runner import findings_of
from tabloc.formats.base import ReadOptions
from tabloc.formats.registry import read_document
from tabloc.model.blocks import Block
from tabloc.model.runs import spelled
from tabloc.terms.glossary import Glossary, Rule, Term
from tests.checks.judged import judged

FILES = "{n, plural, one {# file} other {# files}}"
INSIDE = "I see {n, plural, one {a file} other {files}} here"
LONG = "Your changes were saved, and everyone in the team can now see them"

# The check, the language, the source, the target, and the fix if there is one.
FLAWED = [
    ("empty", "de", "Save it", " ", None),
    ("syntax", "de", FILES, "{n, plural, one {# Datei} einige {#} other {# Dateien}}", None),
    ("placeholders", "de", "Hi {name}", "Hallo", None),
    ("placeholders", "de", "Hi {name}", "Hallo {Name}", "Hallo {name}"),
    ("placeholders", "de", "%d items", "%s Dinge", "%d Dinge"),
    ("placeholders", "de", "From {a} to {b}", "Von {x} bis {y}", None),
    ("tags", "de", "Be <b>bold</b>", "Sei <fett>mutig</fett>", "Sei <b>mutig</b>"),
    ("tags", "de", "<b><i>Be bold</i></b>", "<b><i>Sei mutig</b></i>", None),
    ("plurals", "pl", FILES, "{n, plural, one {# plik} other {# pliku}}", None),
    ("unclosed", "de", "is blank", "%{attribute ist leer", None),
    ("empty-branch", "de", INSIDE, "Ich sehe {n, plural, one {Datei} other {}} hier", None),
    ("unchanged", "de", "Save your changes", "Save your changes", None),
    ("garbled", "de", "Size", "GrÃ¶ÃŸe", "Größe"),
    ("wrong-script", "ru", "Save your changes", "Speichere deine neuen Daten", None),
    ("length-ratio", "de", LONG, "Deine", None),
    ("numbers", "de", "Wait 30 days", "Warte 60 Tage", None),
    ("numbers", "ar", "Wait 30 days", "انتظر ٦٠ يومًا", None),
    ("numbers", "de", "Wait 3 days", "Warte 4 Tage", None),
    ("urls", "de", "See https://tabloc.dev/a now", "Siehe https://tabloc.de/a jetzt", None),
    ("emails", "de", "Write to help@shop.com now", "Schreib an hilfe@shop.com bald", None),
    ("accelerator", "de", "&Paste", "Einfügen", "&Einfügen"),
    (
        "same-plurals",
        "pl",
        FILES,
        "{n, plural, one {# pl} few {# pl} many {# pl} other {# pl}}",
        None,
    ),
    ("stray-escape", "de", "One\ntwo", "Eins\\nzwei", "Eins\nzwei"),
    ("invisible", "de", "Save", "Spei\u200bchern", "Speichern"),
    ("open-direction", "he", "Save", "\u202bשמור", None),
    ("look-alikes", "ru", "Save", "Cохранить", "Сохранить"),
    ("added-quotes", "de", "Save it", "„Speichern“", "Speichern"),
    ("brackets", "de", "Size (in bytes) here", "Größe (in Bytes hier", None),
    ("quotes", "de", 'Open "Files" now', "Öffne „Dateien jetzt", None),
    ("double-punctuation", "de", "Yes, do", "Ja,, los", "Ja, los"),
    ("end-punctuation", "de", "It was saved.", "Es wurde gespeichert", "Es wurde gespeichert."),
    ("end-punctuation", "fr", "Delete it?", "Supprimer", "Supprimer\xa0?"),
    ("end-punctuation", "zh", "Delete it?", "删除吗", "删除吗？"),
    ("end-punctuation", "el", "Delete it?", "Διαγραφή.", "Διαγραφή;"),
    ("end-punctuation", "ar", "Delete it?", "هل تحذف", "هل تحذف؟"),
    ("local-punctuation", "zh", "Yes, delete", "是的,删除", "是的，删除"),
    ("local-punctuation", "ar", "Delete it?", "هل تحذف?", "هل تحذف؟"),
    ("spanish-opening", "es", "Delete it?", "Eliminarlo?", "¿Eliminarlo?"),
    ("french-spacing", "fr", "Name:", "Nom:", "Nom\xa0:"),
    ("leading-space", "de", "Save", " Speichern", "Speichern"),
    ("trailing-space", "de", "Name: ", "Titel:", "Titel: "),
    ("double-space", "de", "Hi {name} there", "Hallo  {name} du", "Hallo {name} du"),
    (
        "double-space",
        "de",
        FILES,
        "{n, plural, one {#  Datei} other {#  Dateien}}",
        "{n, plural, one {# Datei} other {# Dateien}}",
    ),
    ("space-before", "de", "Stop it!", "Hör auf !", "Hör auf!"),
    ("space-after", "de", "Well, thanks", "Schön,danke", "Schön, danke"),
    ("crowded", "de", "Hi {a} {b}", "Hallo {a}{b}", None),
    ("paragraphs", "de", "One here\n\nTwo here", "Eins hier zwei dort", None),
    ("repeated-word", "de", "Save and go", "Speichern und und gehen", "Speichern und gehen"),
    ("repeated-word", "de", "Save it, then go", "Sichere es es, dann geh", "Sichere es, dann geh"),
    ("initial-capital", "tr", "Work is done.", "işlem tamamlandı.", "İşlem tamamlandı."),
]

RIGHT = [
    ("fr", "Delete it? Really!", "Supprimer\u202f? Vraiment\xa0!"),
    ("fr", "Open at 10:30, see https://a.org/x?y", "Ouvert à 10:30, voir https://a.org/x?y"),
    ("fr-CA", "Delete it?", "Supprimer?"),
    ("fr", "You are connecting", "Vous vous connectez"),
    ("de", "Those who use the app", "Leute, die die App nutzen"),
    ("de", "It costs 1,234.50 today", "Es kostet heute 1.234,50"),
    ("fr", "It costs 1,234.50 today", "Il coûte 1\u202f234,50 ce jour"),
    ("hi", "Over 100,000 people came.", "१,००,००० से अधिक लोग आए।"),
    ("ar", "Wait 30 days, or ask?", "انتظر ٣٠ يومًا، أو اسأل؟"),
    ("fa", "Version 2.5 is out.", "نسخه ۲٫۵ منتشر شد."),
    ("de", "Wait 2 days", "Warte zwei Tage"),
    ("de", "Come at 3 PM", "Komm um 15 Uhr"),
    ("zh", "Over 50,000 people (so far) came.", "超过5万人（迄今）来了。"),
    ("zh", "Name: ", "名称："),
    ("ja", "Do you want to delete it?", "削除しますか。"),
    ("ja", "&Open...", "開く(&O)..."),
    ("th", "It was saved.", "บันทึก\u200bแล้ว"),
    ("el", "Delete it?", "Διαγραφή;"),
    ("hy", "Delete it?", "Ջնջե՞լ։"),
    ("ur", "It was saved.", "محفوظ ہو گیا۔"),
    ("es", "Delete it?", "¿Eliminarlo?"),
    ("he", "The report", 'הדו"ח'),
    ("id", "The children", "Anak anak"),
    ("sr", "Save your changes", "Sačuvajte svoje nove izmene"),
    ("ru", "Open in GitHub", "Открыть в GitHub"),
    ("de", INSIDE, "Ich sehe Datei{n, plural, one {} other {en}} hier"),
    ("de", "Jan.", "Jan"),
    ("de", "Bring cups, plates, etc.", "Bring Tassen und mehr"),
    ("de", "It is on the {n}", "Es ist dann am {n}."),
    ("de", "Google Drive", "Google Drive"),
    ("en-GB", "Save your changes", "Save your changes"),
    ("de", "Loading...", "Wird geladen …"),
    ("de", ", and ", " und "),
    ("de", "See https://shop.com/en/help now", "Siehe https://shop.com/de/hilfe jetzt"),
    ("de", "From {a} to {b}", "Bis {b} ab {a}"),
    ("ja", FILES, "{n, plural, other {#個のファイル}}"),
]


def checks(findings):
    return [finding.check for finding in findings]


def on_block(block, target, locale="de"):
    return findings_of(Translation(block, (target,), language_of("en"), language_of(locale)))


@pytest.mark.parametrize(("check", "locale", "source", "target", "fix"), FLAWED)
def test_a_flaw_gets_one_finding_and_its_fix_ends_it(check, locale, source, target, fix):
    findings = judged(source, target, locale)
    assert checks(findings) == [check]
    assert (findings[0].fix and spelled(findings[0].fix)) == fix
    if fix:
        assert judged(source, fix, locale) == []


@pytest.mark.parametrize(("locale", "source", "target"), RIGHT)
def test_a_language_may_follow_its_own_rules(locale, source, target):
    assert judged(source, target, locale) == []


def test_every_check_has_a_test():
    apart = (
        "max-length required-term kept-term forbidden-term line-length reading-speed inconsistent"
    )
    apart += " markup spare-plurals notation file-filter linked-key source no-translation address"
    apart += " unlike-memory overflow figure outdated"
    assert {case[0] for case in FLAWED} | set(apart.split()) == set(registry.CHECKS)


def test_a_confirmed_copy_is_right():
    assert judged("Save your changes", "Save your changes", confirmed=True) == []


def test_a_length_limit():
    block = Block("k", ("Save",), max_length=7)
    assert on_block(block, "Sichern") == []
    assert on_block(block, "Speichern")[0][:2] == ("max-length", "error")


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("Öffne die Kontoeinstellungen von Tabloc", []),
        ("Öffne dein Profil bei Tabloc", ["required-term"]),
        ("Öffne dein Konto bei Tablok", ["kept-term"]),
        ("Öffne deinen Account, das Konto bei Tabloc", ["forbidden-term"]),
    ],
)
def test_terms(target, expected):
    glossary = Glossary(
        [
            Term(Rule.REQUIRED, "account", "Konto", "de"),
            Term(Rule.FORBIDDEN, "account", "Account", "de"),
            Term(Rule.KEEP, "Tabloc"),
        ]
    )
    assert checks(judged("Open your Tabloc account", target, glossary=glossary)) == expected


@pytest.mark.parametrize(
    ("end", "words", "expected"),
    [("03", 4, []), ("02", 6, ["reading-speed"]), ("09", 14, ["line-length"])],
)
def test_subtitle_limits(end, words, expected):
    cue = f"1\n00:00:01,000 --> 00:00:{end},000\nThe ferry leaves\nat nine tonight\n"
    (block,) = read_document(cue.encode(), ReadOptions("a.srt")).blocks
    target = " ".join(f"Wörter{letter}" for letter in "abcdefghijklmn"[:words])
    assert checks(on_block(block, target)) == expected


def test_the_registry_takes_another_check(monkeypatch):
    def informal(form):
        return Flaw("Say Sie.", form.target.replace("Du", "Sie")) if "Du" in form.target else None

    monkeypatch.setitem(registry.CHECKS, "informal", Check("informal", "Du", on_form=informal))
    (finding,) = judged("You, {name}", "Du, {name}")
    assert (finding.check, spelled(finding.fix)) == ("informal", "Sie, {name}")


PIECES = st.sampled_from([*'aЖ字ب1 \n.,!?:;()"“&\\', *CODES, "{n}", "<b>", "</b>", "%s", "word"])
TEXTS = st.lists(PIECES, min_size=1, max_size=8).map("".join)


@given(
    st.lists(st.tuples(TEXTS, TEXTS), min_size=10, max_size=10),
    st.sampled_from(["de", "fr", "es", "ja", "ar", "el"]),
)
def test_no_text_stops_a_check_and_no_fix_breaks_a_code(pairs, locale):
    for source, target in pairs:
        findings = judged("Go " + source, target, locale)
        if not any(finding.severity == "error" for finding in findings):
            for fix in (finding.fix for finding in findings if finding.fix):
                errors = [
                    f for f in judged("Go " + source, spelled(fix), locale) if f[1] == "error"
                ]
                assert errors == []
