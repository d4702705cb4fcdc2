import html5lib

from tests.formats.case import FormatCase
from tests.formats.cases._prose import html_texts, html_without_text, one_line
from tests.formats.independent import decoded


def errors(data):
    parser = html5lib.HTMLParser()
    parser.parse(decoded(data))
    return [code for _, code, _ in parser.errors]


CASE = FormatCase(
    format="html",
    fixtures=("page.html",),
    errors=errors,
    blank=lambda data: html_without_text(decoded(data)),
    texts=lambda data: html_texts(decoded(data)),
    normalise=one_line,
    corpus=("html/*",),
    declare_encoding=lambda text, name: text.replace('charset="utf-8"', f'charset="{name}"'),
    nested=lambda depth: b"<div>" * depth + b"Deep words" + b"</div>" * depth,
)
