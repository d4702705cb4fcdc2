"""Docusaurus: `{name}`, and plurals between pipes, with one form for each CLDR category."""

from tabloc.inline.kinds import Tokens
from tabloc.inline.syntax import Syntax


class Docusaurus(Syntax):
    name = "docusaurus"
    tries_base_language = False
    label = "Docusaurus"
    tokens = Tokens.BRACES | Tokens.DOUBLE_BRACES | Tokens.TAGS | Tokens.PIPES
    form_separator = "|"


SYNTAX = Docusaurus()
