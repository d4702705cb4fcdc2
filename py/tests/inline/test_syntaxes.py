"""Each syntax by itself. `tests/frameworks` has the libraries judge the files."""

import json

import pytest

from tabloc.errors import FormatError
from tabloc.formats.base import Output, ReadOptions
from tabloc.formats.registry import read_document
from tabloc.inline.embedded import embedded
from tabloc.inline.segments import layout
from tabloc.inline.syntaxes import named_in
from tabloc.inline.validate import problems, undecided
from tabloc.model.blocks import FileSyntax
from tabloc.model.runs import Code, walk
from tabloc.project.editing.typed import with_typed_codes
from tabloc.providers.base import ProviderSettings
from tabloc.providers.registry import make_provider
from tabloc.tools.briefing import Briefing

BRIEFING = Briefing(make_provider(ProviderSettings("openai", "m")))


def read(texts, path="en.json", **settings):
    data = texts if isinstance(texts, str) else json.dumps(texts)
    return read_document(data.encode(), ReadOptions(path, "en", settings))


def codes(runs):
    return [run.data for run in walk(runs) if isinstance(run, Code)]


def translated(document, locale, answer):
    """The file, and the items sent for its first text. `answer` is given each item."""
    block = document.blocks[0]
    brief = BRIEFING.brief(block, locale)
    runs = brief.assemble([answer(item) for item in brief.items])
    assert problems(block.source, runs, locale, block.syntax) == []
    data = document.write(locale, {block.id: Output(runs)}).data
    again = document.read_translation(data, locale)[block.id].runs
    assert problems(block.source, again, locale, block.syntax) == []
    return data.decode(), brief.items


def with_category(item):
    return f"{item.text}({item.plural.partition(':')[0]})"


def problems_of(source, target, locale, syntax):
    document = read({"a": source}, syntax=syntax)
    runs = document.read_translation(json.dumps({"a": target}).encode(), locale)["a"].runs
    return [
        p.message for p in problems(document.blocks[0].source, runs, locale, FileSyntax(syntax))
    ]


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (["no jars|1 jar|{n} jars"], "vue-i18n"),
        (["Open @:home"], "vue-i18n"),
        (["Hi {{name}}"], "i18next"),
        (["Hi {{name}}", "Hi {name}"], "general"),
        (["Hi {name}"], "general"),
        (["{n, plural, one {{n}} other {# days}}", "Hi {name}"], "icu"),
        (["One|%count% files"], "symfony"),
        (["Hi :name", "One|:count files"], "laravel"),
        (["Hi %{name}"], "rails"),
        (["Hi %{name}", "a |||| %{smart_count} b"], "polyglot"),
        (["Hi {{ .Name }}"], "go-i18n"),
        (["$1 {{PLURAL:$1|edit|edits}}"], "mediawiki"),
        (["Only $5 a month"], "general"),
        (["@:.open @:.close"], "slang"),
    ],
)
def test_a_file_s_strings_together_show_its_syntax(texts, name):
    assert read(dict(zip("abc", texts, strict=False))).syntax.name == name


def test_a_manifest_decides_unless_the_strings_contradict_it():
    hinted = {"frameworks": "vue-i18n laravel i18next"}
    assert read({"a": "Hello"}, **hinted).syntax.name == "vue-i18n"
    assert read({"a": "Hello :name"}, **hinted).syntax.name == "laravel"
    assert read({"a": "Hi {{name}}", "b": "In {braces}"}, **hinted).syntax.name == "i18next"
    assert read({"a": "{a} {b}", "b": "{c}"}, frameworks="i18next").syntax.name == "general"


@pytest.mark.parametrize(
    ("manifest", "text", "names"),
    [
        ("package.json", '{"dependencies": {"vue-i18n": "^11"}}', ["vue-i18n"]),
        ("package.json", '{"dependencies": {"vue-i18n": "^8.28"}}', ["vue-i18n-8"]),
        ("package.json", '{"dependencies": {"react-i18next": "1"}}', ["i18next"]),
        ("package.json", '{"description": "no i18next here"}', []),
        ("pubspec.yaml", "dependencies:\n  slang: ^4.0.0\n", ["slang"]),
    ],
)
def test_manifests(manifest, text, names):
    assert named_in(manifest, text) == names


def test_an_unknown_syntax_is_refused():
    with pytest.raises(FormatError, match="there is no syntax 'vuei18n'; choose from"):
        read({"a": "b"}, syntax="vuei18n")


def test_words_in_braces_are_words_where_the_library_shows_them():
    (block,) = read({"a": "Put {braces} round {{name}}"}, syntax="i18next").blocks
    assert codes(block.source) == ["{{name}}"]
    assert problems_of("{braces} {{name}}", "{Klammern} {{name}}", "de", "i18next") == []
    assert problems_of("{{n}}% done", "{{n}}%-a kész", "hu", "i18next") == []


@pytest.mark.parametrize(
    ("syntax", "source", "locale", "written"),
    [
        ("vue-i18n", "none|one|{n} jars", "de", "none(exactly)|one(one)|{n} jars(other)"),
        ("vue-i18n", "none | one | {n} jars", "pl", "none(exactly) | one(one) | {n} jars(other)"),
        ("vue-i18n", "a jar | {n} jars", "ru", "a jar(one) | {n} jars(other)"),
        ("vue-i18n", "{n} jar | {n} jars", "ja", "{n} jars(other)"),
        ("symfony", "a|%count% b", "ru", "%count% b(one)|%count% b(few)|%count% b(many)"),
        ("symfony", "a|%count% b", "he", "a(one)|%count% b(other)"),
        ("laravel", "{0} no|[1,*] :count b", "ru", "{0} no(exactly)|[1,*] :count b(other)"),
        ("polyglot", "a |||| %{smart_count} b", "lv", "a(one) |||| %{smart_count} b(other)"),
    ],
)
def test_forms_are_written_in_the_library_s_order(syntax, source, locale, written):
    data, _ = translated(read({"a": source}, syntax=syntax), locale, with_category)
    assert json.loads(data)["a"] == written


def test_symfony_s_labels_are_not_sent_and_words_like_them_are_kept():
    document = read({"a": "one: A file|more: %count% files"})
    data, items = translated(document, "de", lambda item: f"Rest: {item.text}")
    assert [item.text for item in items] == ["A file", "<1/> files"]
    assert json.loads(data)["a"] == "form: Rest: A file|form: Rest: %count% files"


def test_a_manifest_tells_banana_from_mediawiki():
    texts = {"@metadata": {}, "a": "$1 {{PLURAL:$1|edit|edits}}"}
    assert read(texts).syntax.name == "mediawiki"
    assert read(texts, frameworks="banana-i18n").syntax.name == "banana-i18n"


def test_the_model_is_told_all_that_one_form_must_cover():
    _, items = translated(read({"a": "{n} file | {n} files"}), "ru", with_category)
    assert items[1].plural == "other: 0, 2, 3, 5, 21, 31; one wording must fit them all"


def test_an_app_s_own_rule_is_followed():
    document = read({"a": "a file | {n} files"})
    document.blocks[0].syntax = FileSyntax("vue-i18n", {"ru": ["zero", "one", "few", "many"]})
    data, _ = translated(document, "ru", with_category)
    forms = ("exactly", "one", "few", "many")
    assert json.loads(data)["a"] == " | ".join(f"{{n}} files({form})" for form in forms)


def test_pipes_of_no_known_framework_wait_for_a_choice_where_it_matters():
    (block,) = read({"a": "car | cars"}).blocks
    assert undecided(block.source, "de", block.syntax) == ""
    assert "--syntax" in undecided(block.source, "pl", block.syntax)


def test_editing_keeps_the_forms_that_a_person_s_plural_has():
    document = read({"a": "{n} file | {n} files"})
    (block,) = document.blocks
    data = json.dumps({"a": "нет | {n} файл | {n} файла | {n} файлов"}).encode()
    runs = document.read_translation(data, "ru")["a"].runs
    forms = layout(block.source, "ru", runs, block.syntax)
    assert [segment.label for segment in forms.segments] == ["=0", "one", "few", "many"]
    assert forms.assemble(forms.split(runs)) == runs
    assert problems(block.source, runs, "ru", block.syntax) == []


@pytest.mark.parametrize(
    ("syntax", "source", "answer", "written"),
    [
        ("vue-i18n", "Shop", "a | b @ {c}", "a {'|'} b {'@'} {'{'}c{'}'}"),
        ("vue-i18n", "Open @:home now", "Öffne <1/>, bitte", "Öffne @:{'home'}, bitte"),
        ("vue-i18n", "Ask a{'@'}b.org now", "Frag <1/>", "Frag a{'@'}b.org"),
        ("slang", "Hi $name and @:a.b now", "<1/>s <2/>.Ja $x", "${name}s @:{a.b}.Ja \\$x"),
        ("banana-i18n", "<b>Five</b>", "<1>5 $ | \\</1>", "<b>5 \\$ \\| \\\\</b>"),
        ("banana-i18n", "Five", "5 $ | \\", "5 $ | \\"),
        ("chrome", "Five dollars", "$5", "$$5"),
        ("dotnet", "Paid {0} today", "<1/> {bezahlt hat}", "{0} {{bezahlt hat}}"),
    ],
)
def test_reserved_characters_are_escaped(syntax, source, answer, written):
    data, _ = translated(read({"a": source}, syntax=syntax), "de", lambda _: answer)
    assert json.loads(data)["a"] == written


@pytest.mark.parametrize(
    ("syntax", "source", "target", "is_fine"),
    [
        ("vue-i18n", "@:shed", "Der Schuppen", True),
        ("vue-i18n", "Shed", "@:shed", True),
        ("vue-i18n", "Mail us", "a@b.org", False),
        ("vue-i18n", "{n} a | {n} b", "{n} a | {n} b", True),
        ("symfony", "%count% a|%count% b", "%count% a|%count% b", False),
        ("laravel", "The :attribute is bad", ":Attributen är fel", True),
        ("laravel", "Hi :name", "Hej :nmae", False),
        ("mediawiki", "$1 left", "$1 {{GENDER:$1|ушёл|ушла}}", True),
        ("mediawiki", "$1 {{PLURAL:$1|edit|edits}}", "{{PLURAL:$1|правка|правки}}", False),
        ("mediawiki", "On {{SITENAME}}", "На {{GRAMMAR:prepositional|{{SITENAME}}}}", True),
        ("mediawiki", "[[User:$1|Page]]", "Страница", False),
        ("i18next", "Hello", "Привет {{name}}", False),
        ("i18next", "{{count}} files", "{{count}} %d", False),
    ],
)
def test_what_people_write(syntax, source, target, is_fine):
    assert (problems_of(source, target, "ru", syntax) == []) is is_fine


def test_mediawiki_s_branches_are_translated_as_whole_sentences():
    def answer(item):
        word = {"one": "правка", "few": "правки", "many": "правок"}[item.plural.partition(":")[0]]
        return f"<1/> {word} за неделю."

    data, _ = translated(read({"a": "$1 {{PLURAL:$1|edit|edits}} this week."}), "ru", answer)
    assert json.loads(data)["a"] == "$1 {{PLURAL:$1|правка|правки|правок}} за неделю."


def test_mediawiki_s_genders_and_link_targets():
    document = read({"a": "$1 {{GENDER:$1|moved}} [[Special:Log|a page]]"})
    data, items = translated(document, "ru", lambda i: i.text.replace("moved", i.plural[8:]))
    assert items[0].text == "<1/> moved <2>a page</2>"
    assert json.loads(data)["a"] == "$1 {{GENDER:$1|male|female}} [[Special:Log|a page]]"


def test_a_slang_comment_is_a_note():
    (block,) = read({"shed": {"@info": "Keep it short", "open": "Open"}}, syntax="slang").blocks
    assert (block.id, block.note) == ("shed.open", "Keep it short")


@pytest.mark.parametrize(
    ("locale", "keys"),
    [("de", ["=1", "other"]), ("ru", ["one", "few", "many", "other"]), ("ja", ["=1", "other"])],
)
def test_arb_has_one_branch_for_1(locale, keys):
    (block,) = read({"a": "{n, plural, =1{One day} other{{n} days}}"}, "app_en.arb").blocks
    assert [s.label for s in layout(block.source, locale, (), block.syntax).segments] == keys


PO = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n#, {}\n{}\n'


@pytest.mark.parametrize(
    ("path", "data", "written"),
    [
        ("en.strings", '"a" = "%@ invited %@";', "%2$@ von %1$@"),
        ("a.pot", PO.format("c-format", 'msgid "%s has %d"\nmsgstr ""'), "%2$d von %1$s"),
        ("a.pot", PO.format("python-format", 'msgid "%s has %d"\nmsgstr ""'), None),
    ],
)
def test_arguments_are_numbered_where_the_program_allows_it(path, data, written):
    document = read(data, path)
    if written:
        assert written in translated(document, "de", lambda _: "<2/> von <1/>")[0]
        assert "$" not in translated(document, "de", lambda _: "<1/> und <2/>")[0]
    else:
        assert BRIEFING.brief(document.blocks[0], "de").items[0].ordered == (1, 2)


PLURAL = 'msgid "%d file was deleted"\nmsgid_plural "%d files were deleted"\nmsgstr[0] ""'


@pytest.mark.parametrize(
    ("first", "is_fine"),
    [
        ("Usunięto plik", True),
        ("Usunięto %d plik", True),
        ("Usunięto %s plik", False),
        ("Usunięto %f plik", False),
        ("Usunięto %(cuont)d plik", False),
        ("Usunięto %d plik %d", False),
        ("Usunięto %d {cuont}", False),
        ("Usunięto 100% pliku", True),
    ],
)
def test_typed_text_meets_the_validator(first, is_fine):
    (block,) = read(PO.format("c-format", PLURAL), "a.pot").blocks
    forms = layout(block.source, "pl", (), block.syntax)
    texts = zip((first, "%d pliki", "%d plików"), forms.segments, strict=True)
    runs = forms.assemble([with_typed_codes((text,), s.runs, block) for text, s in texts])
    assert (problems(block.source, runs, "pl", block.syntax) == []) is is_fine


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("See [terms](/legal) and `npm i {name}`.", "See <1>terms</1> and <2/>."),
        ("See [terms](https://example.com/{name}).", "See <1>terms</1>."),
        (
            "See :ref:`the guide <guide>`, ``make``, :func:`run`.",
            "See <1>the guide</1>, <2/>, <3/>.",
        ),
        ("--login-env=yes|no  Use it, or -l, --long", "<1/>  Use it, or <2/>"),
        ("Pictures (*.jpeg *.png);;Audio (*.opus)", "Pictures <1/>Audio <2/>"),
        ("Text (*.txt)|*.txt|All (*.*)|*.*", "Text <1/>All <2/>"),
        ("Cannot open `a' or `b' -- sorry [now] (later)", None),
    ],
)
def test_other_notations_go_as_codes(text, sent):
    document = read({"a": text}, syntax="icu" if "{" in text else "i18next")
    data, (item,) = translated(document, "de", lambda item: item.text)
    assert item.text == (sent or text)
    assert json.loads(data)["a"] == text
    found = embedded(document.blocks[0].source)
    assert found.restored(found.runs) == document.blocks[0].source


def test_a_malformed_source_is_named():
    (notice,) = read({"a": "{n, plural, one {# day} other {# days}"}).notices
    assert notice.startswith("The source of 'a' is malformed.")
