import shutil

from tests.formats.case import FormatCase
from tests.formats.independent import run_consumer, without, xml_entity_blow_up, xml_root

# On Debian, the one on PATH is only a launcher.
LRELEASE = shutil.which("lrelease", path="/usr/lib/qt6/bin") or "lrelease"


def errors(data):
    result = run_consumer([LRELEASE, "-silent", "app.ts"], {"app.ts": data})
    return [line.split(":")[-1] for line in result.stderr.splitlines()]


def blank(data):
    return without(
        data,
        r"\s*<translation[^>]*/>",
        r"\s*<translation[\s>].*?</translation>",
        r'\slanguage="[^"]*"',
    )


def context(content):
    message = "<message><source>Deep text</source></message>"
    return f"<TS><context><name>Menu</name>{message}{content}</context></TS>"


CASE = FormatCase(
    format="qt",
    fixtures=("app.ts",),
    errors=errors,
    blank=blank,
    texts=lambda data: [element.text or "" for element in xml_root(data).iter("translation")],
    plurals="app.ts",
    corpus=("qt/*",),
    count_differences={"qt/okapi-complete.ts": (-3, "three messages have no source text")},
    nested=lambda depth: context("<context>" * depth + "</context>" * depth).encode(),
    blow_ups={"entities": lambda: xml_entity_blow_up("TS", context("&big;"))},
)
