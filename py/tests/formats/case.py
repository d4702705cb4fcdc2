"""What a format tells the shared suite about itself."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path

from tabloc.formats.base import Document, ReadOptions
from tabloc.formats.registry import read_document
from tabloc.model.runs import MARKUP, Code, Runs, spelled

FIXTURES = Path(__file__).parent / "fixtures"

PSEUDO_LOCALE = "af"
"""The language of pseudo-translations. It has English's two plural forms."""


def visible_text(runs: Runs) -> str:
    """Markup is bracketed, so that text which a writer failed to escape does not pass as text."""
    return "".join(
        f"⟦{run.data}⟧" if isinstance(run, Code) and run.type == MARKUP else spelled((run,))
        for run in runs
    )


def declare_xml_encoding(text: str, encoding: str) -> str:
    return re.sub(r"""\A(<\?xml[^>]*encoding=["'])[^"']*""", rf"\g<1>{encoding}", text)


@dataclass(frozen=True, kw_only=True)
class FormatCase:
    """Puts a format under the shared suite (`test_shared_*.py`).

    Add `cases/<format>.py` with `CASE = FormatCase(...)`, or `CASES = [...]` for several, and
    files under `fixtures/<format>/`. Run one with `pytest py/tests/formats -k "[po"`.

    `errors`, `blank` and `texts` are second opinions, and must not use Tabloc's own parsers.
    `tests.formats.independent` has helpers for them.
    """

    format: str
    """The id in the registry."""
    fixtures: tuple[str, ...]
    """Names under `fixtures/<format>/`: small English sources in UTF-8 with LF line ends.

    The first takes the awkward values. It needs two or more blocks of plain text, and text such as
    "Café déjà vu" that a Western code page holds and ASCII does not. It should also have blocks
    with codes, and one for each way that the format can quote a text.
    """
    errors: Callable[[bytes], list[str]]
    """What an independent reader, at best the real consumer, objects to. Without line numbers."""
    blank: Callable[[bytes], object]
    """The file without what a translation may change: texts, targets, plural forms and the name
    of its language. A source and its translation into `PSEUDO_LOCALE` must give equal values.
    Keep all other bytes: cut spans out of the text, and do not compare parsed trees."""
    texts: Callable[[bytes], list[str]] | None = None
    """The file's strings as an independent reader unescapes them, targets included."""
    normalise: Callable[[str], str] = str
    """Takes out what the format cannot hold, such as edge spaces. Applied to both sides."""
    text_of: Callable[[Runs], str] = visible_text
    """Override where literal text rightly comes back as markup, as a line break may."""
    plurals: str | None = None
    """The fixture that has a plural block. Required if the format has plurals."""

    corpus: tuple[str, ...] = ()
    """Glob patterns, such as "po/*"."""
    count: Callable[[Document], int] = lambda document: len(document.blocks)
    """The `count_rule` of SOURCES.tsv, applied to our blocks."""
    count_differences: Mapping[str, tuple[int, str]] = field(default_factory=dict)
    """By corpus file: our count minus that of SOURCES.tsv, and the reason."""
    corpus_locales: Mapping[str, str] = field(default_factory=dict)
    """By corpus file: the source language to read it with, where that is not English."""

    is_text: bool = True
    """False for a binary format, which has no encodings or line ends."""
    declare_encoding: Callable[[str, str], str] = declare_xml_encoding
    """Makes a fixture's text name the encoding (such as "UTF-16") that it will be saved in."""
    not_saved_as: Mapping[str, str] = field(default_factory=dict)
    """Names in `saved_forms.FORMS` that do not exist for this format, each with the reason."""
    nested: Callable[[int], bytes] | None = None
    """A file that is nested this many levels deep. Required if the format can nest."""
    blow_ups: Mapping[str, Callable[[], bytes]] = field(default_factory=dict)
    """Small files that expand enormously and must be refused, by name."""

    def fixture(self, name: str | None = None) -> bytes:
        return (FIXTURES / self.format / (name or self.fixtures[0])).read_bytes()

    def sample(self, name: str) -> str:
        """The text to damage. A binary format gives one of its parts, and `packed` puts it back."""
        return self.fixture(name).decode()

    def packed(self, text: str) -> bytes:
        return text.encode(errors="surrogatepass")

    def read(self, data: bytes, name: str | None = None, locale: str = "en") -> Document:
        return read_document(data, ReadOptions(name or self.fixtures[0], locale), self.format)

    def document(self, name: str | None = None) -> Document:
        return self.read(self.fixture(name), name)


CASE_FILES = sorted(path.stem for path in Path(__file__).with_name("cases").glob("[!_]*.py"))


def load_cases(name: str) -> list[FormatCase]:
    module = import_module(f"tests.formats.cases.{name}")
    cases = module.CASES if hasattr(module, "CASES") else [module.CASE]
    for case in cases:
        case.document()
    return cases


@cache
def all_cases() -> tuple[FormatCase, ...]:
    """A broken case fails `test_a_case_loads`, and does not stop the others from running."""
    cases = []
    for name in CASE_FILES:
        with suppress(Exception):
            cases += load_cases(name)
    return tuple(cases)
