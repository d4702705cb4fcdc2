from tests.formats.case import PSEUDO_LOCALE, FormatCase
from tests.formats.independent import without, xml_entity_blow_up, xml_errors, xml_root


def errors(data):
    if malformed := xml_errors(data):
        return malformed
    found = []
    for variant in xml_root(data).iter("tuv"):
        if len(variant.findall("seg")) != 1:
            found.append("a tuv needs one seg")
        begun, ended = ([e.get("i") for e in variant.iter(name)] for name in ("bpt", "ept"))
        if sorted(begun) != sorted(ended) or len(set(begun)) < len(begun):
            found.append("bpt and ept do not pair up")
    return found


def memory(segment):
    return f'<tmx><body><tu><tuv xml:lang="en"><seg>{segment}</seg></tuv></tu></body></tmx>'


CASE = FormatCase(
    format="tmx",
    fixtures=("memory.tmx",),
    errors=errors,
    blank=lambda data: without(data, rf'\s*<tuv xml:lang="{PSEUDO_LOCALE}"[^>]*>.*?</tuv>'),
    texts=lambda data: ["".join(seg.itertext()) for seg in xml_root(data).iter("seg")],
    corpus=("tmx/*",),
    nested=lambda depth: memory(f"{'<hi>' * depth}Deep text{'</hi>' * depth}").encode(),
    blow_ups={"entities": lambda: xml_entity_blow_up("tmx", memory("&big;"))},
)
