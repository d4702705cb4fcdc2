import json
from pathlib import Path

import pytest

from tests.support import as_bytes

EN = {"ok": "Save", "hi": "Hello {name}", "bye": "See you soon."}
DE = {"bye": "Bis bald", "ok": "Sichern", "hi": "Hallo {Name}"}
PO = """msgid ""
msgstr "Language: de\\n"

#, c-format
msgid "%d files"
msgstr "%s Dateien"

#, fuzzy, c-format
msgid "%d folders"
msgstr "Ordner"

msgid "Untranslated"
msgstr ""
"""
SRT = "1\n00:00:01,000 --> 00:00:04,000\n{}\n\n2\n00:00:05,000 --> 00:00:08,000\n{}\n"


@pytest.fixture(autouse=True)
def outside_github(monkeypatch):
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(as_bytes(content))


def places(ran):
    return [(f["file"], f["line"], f["check"]) for f in json.loads(ran.out)["findings"]]


def test_a_pair_is_checked_and_nothing_is_written(tabloc):
    write({"en.json": EN, "de.json": DE})
    ran = tabloc("check", "de.json", "en.json")
    assert ran.status == 1
    assert ran.out.splitlines() == [
        "de.json:2: warning: The source ends with a full stop, and the translation does not."
        " [end-punctuation] (de: bye)",
        "de.json:4: error: {Name} is not in the source. {name} is missing. [placeholders] (de: hi)",
        "Checked 3 texts: 1 error, 1 warning.",
    ]
    assert sorted(path.name for path in Path().iterdir()) == ["de.json", "en.json"]
    report = json.loads(tabloc("check", "en.json", "de.json", "--json").out)
    assert (report["texts"], report["errors"], report["warnings"]) == (3, 1, 1)
    assert report["findings"][1]["fix"] == "Hallo {name}"


def test_warnings_fail_only_when_strict(tabloc):
    write({"en.json": EN, "de.json": DE})
    assert tabloc("check", "de.json", "--ignore", "placeholders").status == 0
    assert tabloc("check", "de.json", "--ignore", "placeholders", "--strict").status == 1
    assert tabloc("check", "de.json", "--ignore", "placeholder").status == 2


def test_a_bilingual_file_alone(tabloc):
    write({"shop.po": PO, "plain.po": PO.replace("Language: de", "X: y")})
    assert places(tabloc("check", "shop.po", "--json")) == [("shop.po", 6, "placeholders")]
    assert "--to" in tabloc("check", "plain.po").err
    assert places(tabloc("check", "plain.po", "--to", "de", "--json"))[0][1] == 6


def test_a_translation_s_source_is_found_beside_it(tabloc):
    strings = '<resources>\n<string name="a">{}</string>\n</resources>'
    write(
        {"res/values/s.xml": strings.format("Hi %s"), "res/values-de/s.xml": strings.format("Du")}
    )
    ran = tabloc("check", "res/values-de/s.xml", "--report", "json")
    assert places(ran) == [("res/values-de/s.xml", 2, "placeholders")]


def test_files_that_name_no_language(tabloc):
    write({"source.json": EN, "theirs.json": DE})
    assert tabloc("check", "source.json", "theirs.json").status == 2
    ran = tabloc("check", "source.json", "theirs.json", "--to", "de", "--json")
    assert places(ran)[1] == ("theirs.json", 4, "placeholders")


def test_subtitles_are_paired_only_by_their_timings(tabloc):
    german = SRT.format("Hallo.", "Bis bald")
    write({"a.en.srt": SRT.format("Hello.", "See you."), "a.de.srt": german})
    assert places(tabloc("check", "a.de.srt", "--json")) == [("a.de.srt", 7, "end-punctuation")]
    write({"a.de.srt": german.replace(":05,", ":06,")})
    ran = tabloc("check", "a.de.srt")
    assert (ran.status, "not checked" in ran.err) == (2, True)


def test_a_glossary(tabloc):
    terms = "rule,source,target,language\nforbidden,Save,Sichern,de\n"
    write({"en.json": EN, "de.json": {"ok": "Sichern"}, "terms.csv": terms})
    ran = tabloc("check", "de.json", "--glossary", "terms.csv", "--json")
    assert (ran.status, places(ran)) == (1, [("de.json", 2, "forbidden-term")])


def test_annotations_are_escaped(tabloc):
    key = "a\n::error::b"
    write({"x,y:z/en.json": {key: "%d up"}, "x,y:z/de.json": {key: "hoch"}})
    annotation, _summary = tabloc("check", "x,y:z/de.json", "--report", "github").out.splitlines()
    assert annotation == (
        "::error file=x%2Cy%3Az/de.json,line=2,title=Placeholders [placeholders]"
        "::%25d is missing. (de: a ::error::b)"
    )


def test_annotations_name_files_from_the_top_of_the_checkout(tabloc, monkeypatch, tmp_path):
    write({"web/en.json": EN, "web/de.json": DE})
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    monkeypatch.chdir("web")
    assert "::error file=web/de.json,line=4," in tabloc("check", "de.json", "--report=github").out


def test_a_bad_file_is_named_and_stops_no_other(tabloc):
    write({"en.json": EN, "de.json": DE, "fr.json": '{\n"a": }'})
    ran = tabloc("check", "en.json", "de.json", "fr.json", "gone.json", "--report", "github")
    assert ran.status == 2
    assert "fr.json, line 2" in ran.err
    assert "gone.json" in ran.err
    assert "::error file=fr.json,line=2::" in ran.out
    assert "::error file=de.json,line=4," in ran.out


def test_a_file_with_nothing_to_check_does_not_pass(tabloc):
    write({"en.json": EN, "other/de.json": DE})
    assert "no translation" in tabloc("check", "en.json").err
    assert "source was not found" in tabloc("check", "other/de.json").err


CONFIG = """source_locale = "en"
locales = ["de", "fr", "pl"]
glossary = "terms.csv"
flow = ["translate", { step = "checks", skip = ["end-punctuation"] }, "commit-targets"]

[[files]]
source = "web/en.json"
target = "web/{locale}.json"

[[files]]
source = "docs/en.md"
target = "docs/{locale}.md"
"""


def test_a_repository(tabloc, monkeypatch):
    assert "tabloc init" in tabloc("check").err
    write(
        {
            "tabloc.toml": CONFIG,
            "terms.csv": "rule,source,target,language\nforbidden,Save,Sichern,de\n",
            "web/en.json": EN,
            "web/de.json": DE,
            "web/fr.json": {"hi": "Salut"},
            "docs/en.md": "# Title\n\nSome words\n",
            "docs/de.md": "Etwas ganz anderes\n",
            "other/shop.po": PO,
        }
    )
    before = sorted(Path().rglob("*"))
    ran = tabloc("check", "--json")
    assert (ran.status, "docs/de.md: not checked" in ran.err) == (1, True)
    assert places(ran) == [
        ("web/de.json", 3, "forbidden-term"),
        ("web/de.json", 4, "placeholders"),
        ("web/fr.json", 2, "placeholders"),
    ]
    assert sorted(Path().rglob("*")) == before
    assert places(tabloc("check", "other/shop.po", "--json"))[0][0] == "other/shop.po"
    monkeypatch.chdir("web")
    assert places(tabloc("check", "de.json", "--json")) == [
        ("de.json", 3, "forbidden-term"),
        ("de.json", 4, "placeholders"),
    ]
    write({"fr.json": "{"})
    assert tabloc("check").status == tabloc("check", "fr.json").status == 2


ONE_FILE = 'locales = ["de"]\n[[files]]\nsource = "en.json"\ntarget = "{locale}.json"\n'


def test_two_translations_are_each_checked_against_their_source(tabloc):
    write({"en.json": EN, "de.json": {"hi": "Hallo"}, "fr.json": {"hi": "Bonjour"}})
    assert sorted(places(tabloc("check", "de.json", "fr.json", "--json"))) == [
        ("de.json", 2, "placeholders"),
        ("fr.json", 2, "placeholders"),
    ]


@pytest.mark.parametrize("options", [(), ("--to", "de")])
def test_a_page_is_paired_with_one_in_another_folder(tabloc, options):
    write({"en.md": "# Title\n\nSome text here.\n", "out/de.md": "# Titel\n\nEtwas Text hier\n"})
    ran = tabloc("check", "en.md", "out/de.md", "--json", *options)
    assert places(ran) == [("out/de.md", 3, "end-punctuation")]


def test_a_malformed_source_is_reported_once_at_its_line(tabloc):
    plural = "{n, plural, one {# Datei} other {# Dateien}}"
    write({"en.json": {"ok": "Save", "n": "{n, plural, one {# file} other {# files}"}})
    write({"de.json": {"n": plural}, "nl.json": {"n": plural}})
    write({"tabloc.toml": ONE_FILE.replace('"de"', '"de", "nl"')})
    ran = tabloc("check", "--json")
    assert (ran.status, places(ran), ran.err) == (1, [("en.json", 3, "source")], "")
    assert tabloc("check", "--accept").status == tabloc("check").status == 0


def test_a_link_must_lead_to_a_key(tabloc):
    en = {"a": {"shed": "Garden shed"}, "tab": "Garden shed", "top": "@:a.shed"}
    de = {"a": {"shed": "Der Schuppen"}, "tab": "@:a.shed", "top": "@:a.schuppen"}
    write({"en.json": en, "de.json": de})
    assert places(tabloc("check", "de.json", "--json")) == [("de.json", 6, "linked-key")]


@pytest.mark.parametrize("files", [(), ("de.json",)])
def test_accepted_findings_pass_until_their_text_changes(tabloc, files):
    write({"en.json": EN, "de.json": DE} | ({} if files else {"tabloc.toml": ONE_FILE}))
    assert tabloc("check", *files, "--accept").status == 0
    recorded = Path("tabloc.accepted").read_text()
    assert [line.split("\t")[:4] for line in recorded.splitlines()[1:]] == [
        ["en.json", "de", "bye", "end-punctuation"],
        ["en.json", "de", "hi", "placeholders"],
    ]
    assert Path(".gitattributes").read_text() == "tabloc.accepted merge=union\n"
    ran = tabloc("check", *files, "--strict")
    assert (ran.status, "2 more in tabloc.accepted" in ran.out) == (0, True)
    assert not Path(".tabloc").exists()

    write({"de.json": DE | {"hi": "Servus {Name}"}})
    assert places(tabloc("check", *files, "--json")) == [("de.json", 4, "placeholders")]
    write({"de.json": DE | {"hi": "Hallo {name}"}})
    tabloc("check", *files, "--accept", "--ignore", "end-punctuation")
    assert Path("tabloc.accepted").read_text().splitlines() == recorded.splitlines()[:2]

    write({"tabloc.accepted": recorded + "what\n"})
    ran = tabloc("check", *files)
    assert (ran.status, "tabloc.accepted" in ran.err) == (2, True)


def test_status_shows_percentages_and_keys_that_the_source_lacks(tabloc):
    write({"tabloc.toml": ONE_FILE, "en.json": EN, "de.json": {"ok": "Sichern", "old": "Alt"}})
    tabloc("init")
    (german,) = json.loads(tabloc("status", "--json").out)["locales"]
    assert (german["percent"], german["not_in_source"]) == (33, 1)
    assert "33%" in (shown := tabloc("status").out) and "old = Alt" in shown


@pytest.mark.parametrize(
    ("plural", "german", "french", "status"),
    [
        ("{v} seed | {v} seeds", "{v}", "{v}", 0),
        ("{v} seed | {v} seeds", "{v}", "{n}", 1),
        ("{v} seed | {v} seeds", "{cuont}", "{cuont}", 1),
        ("Seeds of {v}", "{v}", "{v}", 1),
    ],
)
def test_another_name_for_the_count_takes_two_witnesses(tabloc, plural, german, french, status):
    write(
        {
            "package.json": {"dependencies": {"vue-i18n": "^11.0.0"}},
            "locales/en.json": {"seeds": plural, "age": "{n} min ago"},
            "locales/de.json": {"age": f"vor {german} Min"},
            "locales/fr.json": {"age": f"il y a {french} min"},
        }
    )
    assert tabloc("init").status == 0
    for files in ((), ("locales/de.json",)):
        ran = tabloc("check", "--json", *files)
        assert ran.status == status
        assert ("locales/de.json", 2, "placeholders" if status else "markup") in places(ran)


@pytest.mark.parametrize(
    ("key", "name", "others", "status"),
    [
        ("list.all", "model", ("fr", "it", "es"), 0),
        ("list.all", "model", ("fr", "it"), 1),
        ("list.all", "cuont", ("fr", "it", "es"), 1),
        ("menu.all", "model", ("fr", "it", "es"), 1),
        ("errors.messages.odd", "attribute", (), 0),
        ("errors.messages.odd", "atribute", (), 1),
    ],
)
def test_an_argument_that_the_app_supplies_is_no_error(tabloc, key, name, others, status):
    def texts(code, text, more=""):
        for part in reversed(key.split(".")):
            text = {part: text}
        if more:
            text.setdefault("list", {})["none"] = more
        return {f"config/locales/{code}.yml": json.dumps({code: text})}

    write({"Gemfile": 'gem "rails"\n', **texts("en", "Showing all", "No %{model} found")})
    for code in ("de", *others):
        write(texts(code, f"Alle %{{{name}}}"))
    assert tabloc("init").status == 0
    assert tabloc("check").status == status


@pytest.mark.parametrize(
    ("one", "other", "status"), [("Один день", "{} дн.", 0), ("{} день", "Много дней", 1)]
)
def test_easy_localization_picks_one_for_1_alone(tabloc, one, other, status):
    write(
        {
            "pubspec.yaml": "dependencies:\n  easy_localization: ^3.0.7\n",
            "assets/translations/en.json": {"day": {"one": "{} day", "other": "{} days"}},
            "assets/translations/ru.json": {"day": {"one": one, "other": other}},
        }
    )
    assert tabloc("init").status == 0
    assert tabloc("check").status == status


def test_an_outdated_text_is_judged_again_when_another_language_changes(tabloc):
    write(
        {
            "locales/en.json": {"full": "A bed takes {max} plants"},
            "locales/de.json": {"full": "Ein Beet fasst nicht mehr"},
            "locales/it.json": {"full": "Una aiuola non ne tiene altre"},
        }
    )
    tabloc("init")
    Path(".tabloc").mkdir(exist_ok=True)
    for files in ((), (), ("locales/de.json",)):
        ran = tabloc("check", "--json", *files)
        assert (ran.status, places(ran)[0]) == (0, ("locales/de.json", 2, "outdated"))
    write({"locales/it.json": {"full": "Una aiuola tiene {max} piante"}})
    assert places(tabloc("check", "--json")) == [("locales/de.json", 2, "placeholders")]


def test_a_key_beside_a_translation_is_not_its_source(tabloc):
    def catalogue(code, source, target):
        return (
            f'<xliff version="1.2"><file source-language="en" target-language="{code}"><body>'
            f'<trans-unit id="a" resname="bed.sown"><source>{source}</source>'
            f"<target>{target}</target></trans-unit></body></file></xliff>"
        )

    write({"translations/messages.en.xlf": catalogue("en", *["Sown on %date%"] * 2)})
    write({"translations/messages.de.xlf": catalogue("de", "bed.sown", "Gesät am %date%")})
    write({"translations/messages.it.xlf": catalogue("it", "bed.sown", "Seminato il %data%")})
    tabloc("init")
    assert places(tabloc("check", "--json")) == [
        ("translations/messages.it.xlf", 1, "placeholders")
    ]
