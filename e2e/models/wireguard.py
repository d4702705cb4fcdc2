"""Scoring a German translation of WireGuard's Android strings, without Tabloc's own reader."""

import json
import re
import subprocess
from typing import NamedTuple

from lxml import etree

from tooling.models import PYTHON

_ARGUMENT = re.compile(r"%(?:\d+\$)?[\d.]*[sdf]")
_CHRF = """import json, sys, sacrebleu
answers, references = json.load(sys.stdin)
print(sacrebleu.corpus_chrf(answers, [references]).score)"""


class Score(NamedTuple):
    strings: int
    valid: int
    unchanged: int
    """Of the valid ones, those that are still the English."""
    chrf_of_valid: float
    chrf_of_all: float
    """A string that failed counts as empty."""
    chrf_of_english: float


class WireGuard:
    def __init__(self, folder):
        self.english = (folder / "wireguard.en.strings.xml").read_bytes()
        self._german = _strings((folder / "wireguard.de.strings.xml").read_bytes())

    def score(self, written):
        """Fails if any string was written with other arguments than its source."""
        english, got = _strings(self.english), _strings(written)
        for name, text in got.items():
            assert set(_ARGUMENT.findall(text)) == set(_ARGUMENT.findall(english[name])), name
        return Score(
            len(english),
            len(got),
            sum(text == english[name] for name, text in got.items()),
            self._chrf(got),
            self._chrf(dict.fromkeys(english, "") | got),
            self._chrf(english),
        )

    def _chrf(self, texts):
        names = [name for name in texts if name in self._german]
        sides = [[side[name] for name in names] for side in (texts, self._german)]
        printed = subprocess.check_output([PYTHON, "-c", _CHRF], input=json.dumps(sides), text=True)
        return round(float(printed), 1)


def _strings(data):
    """A plural counts once, with its forms in a row."""
    return {
        element.get("name"): re.sub(
            r"\\(['\"])", r"\1", " ".join(element.xpath("string()").split())
        )
        for element in etree.fromstring(data).iterchildren("string", "plurals")
        if element.get("translatable") != "false"
    }
