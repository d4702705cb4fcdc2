"""Pruning a catalogue, and telling which of its messages are live."""

import shutil
import subprocess

import pytest

from tabloc.formats.base import Output
from tabloc.formats.po.newest import refreshed
from tests.formats.cases.po import CASE, entries, msgfmt_errors

GONE = """# Mine
#. From the code
#: a.c:1
#, fuzzy, c-format
#| msgid "Older"
msgctxt "menu"
msgid "%d old"
msgid_plural "%d olds"
msgstr[0] ""
"%d alt\\n"
"mehr"
msgstr[1] "%d alte"

msgid "Never translated"
msgstr ""

"""


def po(body, date="", language="de"):
    fields = [f"Language: {language}", "Content-Type: text/plain; charset=UTF-8"]
    fields += ["Plural-Forms: nplurals=2; plural=(n != 1);"]
    fields += [f"POT-Creation-Date: {date}"] if date else []
    header = "".join(f'"{field}\\n"\n' for field in fields)
    return f'msgid ""\nmsgstr ""\n{header}\n{body}'.encode()


def body(keys, text=""):
    """A small letter is an obsolete entry."""
    return "\n".join(
        f'#: a.c:1\nmsgid "{key}"\nmsgstr "{text}"\n'
        if key.isupper()
        else f'#~ msgid "{key.upper()}"\n#~ msgstr "alt"\n'
        for key in keys
    )


def pruned(source, existing, outputs=None):
    return CASE.read(source, "a.pot").write("de", outputs or {}, existing, prune=True)


@pytest.mark.skipif(not shutil.which("msgmerge"), reason="needs gettext")
@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_pruning_writes_what_msgmerge_does(tmp_path, newline):
    source, existing = po(body("A"), language=""), po(GONE + body("Az", "a"))
    (tmp_path / "a.pot").write_bytes(source)
    (tmp_path / "de.po").write_bytes(existing)
    command = ["msgmerge", "-q", "--previous", "de.po", "a.pot"]
    theirs = subprocess.check_output(command, cwd=tmp_path)
    ours = pruned(source, existing.replace(b"\n", newline)).data
    assert sorted(ours.strip().split(newline * 2)) == sorted(
        theirs.replace(b"\n", newline).strip().split(newline * 2)
    )
    assert msgfmt_errors(ours) == []
    assert pruned(source, ours).data == ours


def test_a_pruned_entry_replaces_an_older_obsolete_one_and_comes_back_once():
    existing = po(body("A", "a") + '\n# Mine\nmsgid "B"\nmsgstr "neu"\n\n' + body("b"))
    data = pruned(po(body("A"), language=""), existing).data
    assert [(e.msgstr, e.obsolete) for e in entries(data)] == [("a", False), ("neu", True)]

    document = CASE.read(po(body("AB"), language=""), "a.pot")
    held = document.read_translation(data, "de")["B"]
    back = document.write("de", {"B": Output(held.runs)}, data).data
    assert [(e.msgstr, e.obsolete, e.tcomment) for e in entries(back)[1:]] == [
        ("neu", False, "Mine")
    ]
    assert document.write("de", {}, data).data == back
    assert msgfmt_errors(data) == msgfmt_errors(back) == []


def test_a_new_entry_goes_before_the_pruned_ones():
    data = pruned(po(body("AC")), po(body("BA", "x")), {"C": Output(("c",))}).data
    assert [(e.msgid, e.obsolete) for e in entries(data)] == [("A", 0), ("C", 0), ("B", 1)]


def test_an_older_source_prunes_nothing():
    existing = po(body("AB", "x"), "2024-01-01 10:00+0000")
    written = pruned(po(body("A"), "2024-01-01 10:30+0100", ""), existing)
    assert written.data == existing
    assert "Nothing was pruned" in written.notices[0]


@pytest.mark.parametrize(
    ("source", "others", "live"),
    [
        (("AX", 1), [("ABC", 2)], "ABC"),
        (("AX", 1), [("ABC", 2), ("ABDc", 3)], "ABD"),
        (("AX", 1), [("AB", 2), ("AC", 2)], "ABC"),
        (("Ab", 1), [("AB", 2)], "AB"),
        (("AX", 3), [("ABC", 2)], "AX"),
        # An excerpt adds, and takes nothing away.
        (("ABCDE", 1), [("F", 2)], "ABCDEF"),
        (("ABCDE", 1), [("F", 3), ("ABCD", 2)], "ABCDF"),
        # Without dates, whatever is not known to have left.
        (("Ac", 0), [("ABC", 0)], "AB"),
    ],
)
def test_the_newest_catalogues_say_what_is_live(source, others, live):
    def made(keys, year, language):
        return po(body(keys), year and f"202{year}-01-01 10:00+0000", language)

    files = {str(n): made(*other, "de") for n, other in enumerate(others)} | {"bad": b"msgid"}
    data = refreshed(made(*source, "en"), "en", files).data
    assert sorted(block.id for block in CASE.read(data, "en.po").blocks) == list(live)
    assert msgfmt_errors(data) == []


def test_a_source_that_is_kept_by_hand_loses_only_what_is_obsolete_elsewhere():
    source = po(body("ABC", "Text"), "2021-01-01 10:00+0000", "en")
    data = refreshed(source, "en", {"de": po(body("Ac"), "2022-01-01 10:00+0000")}).data
    assert [(b.id, b.source) for b in CASE.read(data, "en.po").blocks] == [
        ("A", ("Text",)),
        ("B", ("Text",)),
    ]
