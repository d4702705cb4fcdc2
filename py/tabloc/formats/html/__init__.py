"""HTML pages, fragments and templates."""

from tabloc.formats.html.page import HtmlPage

read = HtmlPage
