"""A Go program whose plurals are lists, and whose texts are formats for `fmt`."""

from types import MappingProxyType

from tabloc.inline.syntaxes.go_i18n import GoI18n
from tabloc.inline.syntaxes.plural_lists import PluralLists


class GoLists(PluralLists):
    name = "go-lists"
    label = "Go, with lists as plurals"
    indexes_in_brackets = True
    spaced_arguments = GoI18n.spaced_arguments
    manifests = MappingProxyType({"go.mod": r"(?m)^module\s"})


SYNTAX = GoLists()
