import pytest

from tabloc.errors import FormatError
from tabloc.formats.base import Output, ReadOptions
from tabloc.formats.registry import read_document
from tests.formats.prose import read, texts, translated


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<P>One\n <B>two</B><BR>three<p>Four", ["One ⟨0⟩two⟨1⟩⟨2⟩three", "Four"]),
        ('<li><a href="/"><i class="icon"></i> Home</a></li>', ["Home"]),
        ("<a>One</a> | <a>Two</a>", ["One", "Two"]),
        ("<a>One<div>Two</div></a>", ["One", "Two"]),
        ("<b>One</i>Two</b>", ["One", "Two"]),
        ("<title>a <b> c</title>", ["a <b> c"]),
        ('<p translate="no" title="x">No <b translate="yes">Yes</b><p>Next', ["Yes", "Next"]),
        ('<ul><li class="notranslate">No<li>Yes</ul>', ["Yes"]),
        ('<input value="a"><input type=submit value="Go"><meta name=robots content=all>', ["Go"]),
        ('<textarea placeholder="Write"></textarea><svg><text>a</text></svg>', ["Write"]),
        ("<script>a = '<p>b</p>'</script><style>a{}</style><pre>c</pre><!-- d -->", []),
        ("{% if a > b %}Hi {{ a|f('<b>') }}!{% else %}Bye{% endif %}", ["Hi ⟨0⟩!", "Bye"]),
        ("{{#if a}}Hi {{{b}}} you{{/if}}{{!-- a }} note --}}", ["Hi ⟨0⟩ you"]),
        ("<% if a %>Hi <%= b %><% end %>", ["Hi ⟨0⟩"]),
        ('<a href="<?php echo "x" ?>">Hi <?= $a->b ?></a><?php if ($a) { echo "c";', ["Hi ⟨0⟩"]),
        ('<p th:title="${a}" title="By {{ "a" }}">Hi [[${b}]]</p>', ["By ⟨0⟩", "Hi ⟨0⟩"]),
        ("{% blocktrans %}A msgid{% endblocktrans %}", []),
        ("---\nlayout: page\ntitle: Home\n---\n<p>Body", ["Home", "Body"]),
        ("@if (a(b) > 1) { Yes } @else if (c) {<p>Or</p>} @else { No }", ["Yes", "Or", "No"]),
        (
            '@for (a of b) {<p [x]="{a: 1}">Hi {{ a }}</p>} @empty {None}',
            ["Hi ⟨0⟩", "None"],
        ),
        (
            "@let a = b; @switch (a) { @case (1) @case (2) {Few} @default {Many} }",
            ["Few", "Many"],
        ),
        ("{n, plural, offset:1 =0 {Now} other {{{n}} days ago}}", ["Now", "⟨0⟩ days ago"]),
        ("<p>Ask me@if.org or @for { it", ["Ask ⟨0⟩ or @for { it"]),
        ("<p>Type <code>@if (a) {</code> and } too", ["Type ⟨0⟩ and } too"]),
        ("AT&T &copy; <![if x]>more", ["AT&T © ⟨0⟩more"]),
    ],
)
def test_what_is_extracted(source, expected):
    assert texts("a.html", source) == expected


def test_attributes_are_translated_in_mid_sentence_and_leave_the_codes_the_same():
    source = "<p>See <img alt='a'> and <abbr title=b>c</abbr>"
    written = translated("a.html", source, ["⟨1⟩z⟨2⟩ und ⟨0⟩ sehen", "l'x", 'y "y"'])
    assert written == """<p><abbr title="y &quot;y&quot;">z</abbr> und <img alt='l&#39;x'> sehen"""
    codes = [
        {run for run in read("a.html", text).blocks[0].source if not isinstance(run, str)}
        for text in (source, written)
    ]
    assert codes[0] == codes[1]


def test_text_cannot_become_a_template_tag():
    written = translated("a.html", "<p>a", ["{{ x }} {% y %} <?php ${z}"])
    assert written == "<p>&#123;{ x }} &#123;% y %} &lt;?php $&#123;z}"


@pytest.mark.parametrize(
    ("source", "locale", "expected"),
    [
        ("<html>", "ar", '<html lang="ar" dir="rtl">'),
        ("<HTML LANG=en xml:lang='en'>", "pt-BR", "<HTML LANG=pt-BR xml:lang='pt-BR'>"),
        ('<html lang="he" dir="rtl">', "en", '<html lang="en" dir="ltr">'),
        ('<html lang="{{ lang }}">', "de", '<html lang="{{ lang }}">'),
        ("<body lang=en><p lang=fr>", "de", "<body lang=de><p lang=fr>"),
    ],
)
def test_the_language_and_direction_are_set(source, locale, expected):
    assert translated("a.html", source, [], locale) == expected


def test_the_declared_charset_is_read_and_corrected():
    page = '<meta http-equiv="Content-Type" content="text/html; charset={}"><p>{}'
    document = read_document(
        page.format("iso-8859-2", "Łódź").encode("latin2"), ReadOptions("a.htm")
    )
    [block] = document.blocks
    assert block.source == ("Łódź",)
    written = document.write("ru", {block.id: Output(("Лодзь",))})
    assert written.data == page.format("utf-8", "Лодзь").encode()


def test_a_tag_that_is_never_closed_is_named_by_its_line():
    with pytest.raises(FormatError, match=r"line 2: .* never closed"):
        read("a.html", '<p>One\n<a href="x>Two')
