"""Files as particular frameworks and site generators write them."""

import json

import pytest
import yaml

from tabloc.inline.prose import is_prose
from tabloc.inline.validate import problems
from tests.formats import prose
from tests.formats.keyed_steps import found, pseudo_targets, read, write


def problems_in(source, target, locale="de", **more):
    document = read("en.json", json.dumps({**more, "a": source}))
    runs = document.read_translation(json.dumps({"a": target}).encode(), locale)["a"].runs
    return [problem.message for problem in problems(document.blocks[0].source, runs, locale)]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("The :attribute must be <b>:min</b>.", "The ⟨0⟩ must be ⟨1⟩⟨2⟩⟨3⟩."),
        ("Cannot read :file: :reason", "Cannot read ⟨0⟩: ⟨1⟩"),
        ("Note: at 10:30, see std::map or key:value", "Note: at 10:30, see std::map or key:value"),
        ("错误:timeout", "错误:timeout"),
        ("Copied __count__ of __flow_name__ ____", "Copied ⟨0⟩ of ⟨1⟩ ____"),
        ("Hello <%= user.name %>", "Hello ⟨0⟩"),
        ("Under ${inclusive ? 'or at ' : ''}{max}", "Under ⟨0⟩⟨1⟩"),
        ("Add ^[%lld ticket](inflect: true)", "Add ⟨0⟩⟨1⟩ ticket⟨2⟩"),
        ("[b]Run[/b] or [color=red]hide[/color] [E]", "⟨0⟩Run⟨1⟩ or ⟨2⟩hide⟨3⟩ [E]"),
        ("Press [b] to go back", "Press [b] to go back"),
        ("Saved %title in %ldms", "Saved ⟨0⟩ in ⟨1⟩ms"),
        ("<!DOCTYPE HTML><style>p, li { margin: 0; }</style><p>Hi</p>", "⟨0⟩⟨1⟩⟨2⟩Hi⟨3⟩"),
        ("It costs $5", "It costs $5"),
    ],
)
def test_a_frameworks_placeholders_are_codes(text, shown):
    file = json.dumps({"a": text}, ensure_ascii=False)
    assert prose.texts("en.json", file) == [shown]
    assert prose.translated("en.json", file, [f"So {shown}"]) == file.replace('": "', '": "So ', 1)


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("The :attribute is wrong.", ":Attribute ist falsch.", []),
        ("The :attribute is wrong.", "无效的:attribute。", []),
        ("The :attribute is wrong.", "Es ist falsch.", [":attribute is missing."]),
        ("Copied __count__", "Kopiert", ["__count__ is missing."]),
        ("^[%lld ticket](inflect: true)", "Tickets: %lld", []),
        ("[url=a.html]Help[/url]", "[url=b.html]Hilfe[/url]", []),
        ("[b]Run[/b]", "Lauf", ["[b] is missing.", "[/b] is missing."]),
    ],
)
def test_a_translation_is_held_to_them(source, target, expected):
    assert problems_in(source, target) == expected


def test_mediawiki_numbers_its_arguments():
    assert problems_in("Edited by $1", "Bearbeitet", **{"@metadata": {}}) == ["$1 is missing."]


def test_a_shell_variable_is_the_same_with_or_without_braces():
    entry = '#, sh-format\nmsgid "No $file in ${dir}"\nmsgstr "%s"\n'
    document = read("app.pot", entry % "")
    [block] = document.blocks
    [held] = document.read_translation((entry % "Keine ${file}").encode(), "de").values()
    assert [p.message for p in problems(block.source, held.runs, "de")] == ["${dir} is missing."]


def test_magento_numbers_its_arguments():
    file = '"Hi %1 and %2","Hi %1 and %2"\n"%50 indirim","%50 indirim"\n'
    assert prose.texts("en_US.csv", file) == ["Hi ⟨0⟩ and ⟨1⟩", "%50 indirim"]


@pytest.mark.parametrize(("locale", "count"), [("pl", 3), ("ar", 6), ("ja", 1)])
def test_polyglot_and_docusaurus_plurals_get_the_languages_forms(locale, count):
    for entry, separator in [
        ("One car | bus |||| %{smart_count} cars | buses", "||||"),
        ({"message": "One post|{count} posts"}, "|"),
    ]:
        document = read("en.json", json.dumps({"a": entry}))
        text = write(document, pseudo_targets(document, locale), locale=locale)
        assert len(text.split(separator)) == count
        assert text.replace(separator, "").count("|") == (count if separator == "||||" else 0)


@pytest.mark.parametrize(("name", "dump"), [("en.json", json.dumps), ("en.yaml", yaml.dump)])
def test_go_i18n_entries_are_known_by_an_id_that_is_never_translated(name, dump):
    more = {"id": "readMore", "translation": "Read more"}
    words = {"id": "words", "translation": {"one": "One word", "other": "{{.Count}} words"}}
    document = read(name, dump([more, words]))
    assert [block.id for block in document.blocks] == ["readMore", "words"]
    german = {"id": "readMore", "translation": "Mehr"}
    assert yaml.safe_load(write(document, {"readMore": "Mehr"})) == [german]
    existing = dump([{"id": "old", "translation": "Alt"}, german])
    assert found(document, existing) == {"readMore": "Mehr"}
    polish = {"words": pseudo_targets(document, "pl")["words"]}
    merged = yaml.safe_load(write(document, polish, existing, "pl"))
    assert [entry["id"] for entry in merged] == ["old", "readMore", "words"]
    assert list(merged[2]["translation"]) == ["one", "few", "many", "other"]


def test_hugo_keeps_a_description_beside_the_forms():
    file = "time:\n  description: To read it\n  one: A minute\n  other: '{{ .Count }} minutes'\n"
    document = read("en.yaml", file)
    assert [(block.id, block.note) for block in document.blocks] == [("time", "To read it")]
    written = yaml.safe_load(write(document, pseudo_targets(document, "pl"), locale="pl"))["time"]
    assert list(written) == ["description", "one", "few", "many", "other"]
    assert written["description"] == "To read it"


def test_what_names_an_item_of_a_list_is_not_text():
    file = {"faq": [{"id": "refunds", "icon": "credit-card", "key": "Main point"}], "id": "id"}
    assert prose.texts("en.json", json.dumps(file)) == ["Main point", "id"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("com.example.widget.Bar$Behavior", False),
        ("M12,4.5C7,4.5 2.73,7.61 1,12z", False),
        ("sans-serif-medium", False),
        ("translator-credits", False),
        ("thumbs.jpg#xywh=0,0,160,90", False),
        ("M 1-2 Cats", True),
        ("Done.Next", True),
    ],
)
def test_settings_kept_as_strings_are_not_prose(text, expected):
    assert is_prose((text,)) is expected


def test_site_generators_own_lines_are_not_prose():
    page = (
        "import Tabs from '@theme/Tabs';\n\n"
        "import duties are high\n\n"
        '--8<-- "parts/intro.md"\n\n'
        "<<< @/snippets/start.js\n\n"
        "{! parts/end.md !}\n\n"
        "Press ++ctrl+c++ in C++ or C++, and see {ref}`setup`.\n"
    )
    assert prose.texts("page.md", page) == [
        "import duties are high",
        "Press ⟨0⟩ in C++ or C++, and see ⟨1⟩.",
    ]


def test_mkdocs_tabs_have_a_title_and_indented_content():
    page = '=== "%s"\n\n    %s\n\n    ```sh\n    make\n    ```\n=== "%s"\n    - %s\n\n%s\n'
    english = page % ("Linux", "Run it.", "Others", "Wait.", "Done.")
    german = ["Linux", "Starten.", "Andere", "Warten.", "Fertig."]
    assert prose.translated("page.md", english, german) == page % tuple(german)


def test_icons_language_links_and_template_comments_are_not_prose():
    page = (
        "{#- Generated, do not edit -#}"
        '<p><i class="material-icons-round">home</i></p><p><mat-icon>delete</mat-icon></p>'
        '<li><a lang="de" hreflang="de" href="/de">Deutsch</a></li>'
        '<li><a hreflang="de" href="/de">The German site</a></li>'
        "<p>*|IF:FNAME|*Dear *|FNAME|*,*|END:IF|*</p>"
    )
    assert prose.texts("page.html", page) == ["The German site", "Dear ⟨0⟩,"]
