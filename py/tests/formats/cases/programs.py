"""Formats whose files are programs or settings. test_programs.py has their real readers."""

import configparser
import re
import tomllib

from tests.formats.case import FormatCase
from tests.formats.independent import decoded, without

STRING = r"""(?:"{3}(?:[^"\\]|\\.)*"{3}|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`)"""


def lines(data):
    return re.sub(r"\r\n?", "\n", decoded(data).removeprefix("\ufeff"))


def stray_quotes(data):
    return re.findall(r"""["'`]""", without(data, STRING))


def objections(load):
    def errors(data):
        try:
            load(lines(data))
        except (tomllib.TOMLDecodeError, configparser.Error) as error:
            return [type(error).__name__]
        return []

    return errors


def values_cut(sign):
    return lambda data: without(data, f"(?<={sign}){STRING}")


CASES = [
    FormatCase(
        format="php",
        fixtures=("shop.php",),
        errors=stray_quotes,
        blank=values_cut("=> "),
        nested=lambda depth: b"<?php return " + b"['a' => " * depth + b"'Text'" + b"]" * depth,
    ),
    FormatCase(
        format="javascript",
        fixtures=("shop.js",),
        errors=stray_quotes,
        blank=values_cut(": "),
        nested=lambda depth: b"export default " + b"{a: " * depth + b"'Text'" + b"}" * depth,
    ),
    FormatCase(
        format="toml",
        fixtures=("shop.toml",),
        errors=objections(tomllib.loads),
        blank=values_cut("= "),
        plurals="shop.toml",
        nested=lambda depth: b"a = {" * (depth - 1) + b"a = 'Text'" + b"}" * (depth - 1),
    ),
    FormatCase(
        format="ini",
        fixtures=("shop.ini",),
        errors=objections(lambda text: configparser.RawConfigParser().read_string(f"[_]\n{text}")),
        blank=values_cut("="),
        normalise=lambda text: re.sub(r"\r\n?", "\n", text),
    ),
]
