import re

from tests.formats.case import PSEUDO_LOCALE, FormatCase
from tests.formats.independent import without, xml_entity_blow_up, xml_errors, xml_root

_PARENTS = {
    "term": ("tig", "termGrp", "termSec"),
    "termGrp": ("ntig",),
    "tig": ("langSet",),
    "ntig": ("langSet",),
    "termSec": ("langSec",),
    "langSet": ("termEntry",),
    "langSec": ("conceptEntry",),
}


def errors(data):
    return xml_errors(data) or [
        f"{name} is out of place"
        for name, parents in _PARENTS.items()
        for element in xml_root(data).iter(f"{{*}}{name}")
        if element.getparent().tag.rpartition("}")[2] not in parents
    ]


def glossary(term):
    entry = (
        f'<termEntry><langSet xml:lang="en"><tig><term>{term}</term></tig></langSet></termEntry>'
    )
    return f"<martif><text><body>{entry}</body></text></martif>"


CASE = FormatCase(
    format="tbx",
    fixtures=("martif.tbx", "version3.tbx"),
    errors=errors,
    blank=lambda data: without(data, rf'\s*<(langSe[tc]) xml:lang="{PSEUDO_LOCALE}">.*?</\1>'),
    texts=lambda data: ["".join(term.itertext()) for term in xml_root(data).iter("{*}term")],
    normalise=lambda text: re.sub(r"[ \t\r\n]+", " ", text).strip(" "),
    corpus=("tbx/*",),
    count_differences={"tbx/astronomy-v3.tbx": (-6, "six concepts have no English term")},
    nested=lambda depth: glossary(f"{'<hi>' * depth}deep term{'</hi>' * depth}").encode(),
    blow_ups={"entities": lambda: xml_entity_blow_up("martif", glossary("&big;"))},
)
