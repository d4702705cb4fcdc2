from tests.formats.case import FormatCase
from tests.formats.independent import without, xml_entity_blow_up, xml_errors, xml_root


def errors(data):
    if problems := xml_errors(data):
        return problems
    for target in xml_root(data).iter("{*}target"):
        before = target.getprevious()
        if before is not None and not str(before.tag).endswith("source"):
            problems.append("a target does not follow its source")
        if len(target.getparent().findall("{*}target")) > 1:
            problems.append("two targets")
        codes = {code.get("id") for code in target.iter("{*}x", "{*}g", "{*}ph", "{*}pc")}
        unit = next(target.iterancestors("{*}unit", "{*}trans-unit"))
        known = {code.get("id") for source in unit.iter("{*}source") for code in source.iter("*")}
        problems += (f"unknown code {code}" for code in codes - known)
    return problems


def texts(data):
    return [text.text or "" for text in xml_root(data).iter("{*}target", "{*}mrk")]


def blank(data):
    return without(
        data,
        r"\s*<(?:\w+:)?target(?:\s[^>]*)?/>",
        r"\s*<((?:\w+:)?target)[\s>].*?</\1>",
        r"""\s(?:target-language|trgLang|state|subState|approved)=["'][^"']*["']""",
        r'\s(?:conf|origin|origin-system|percent)="[^"]*"',
        # An edit moves those of a match into a child of their element.
        r'(?<=<sdl:seg id="\d")(?: />|><sdl:prev-origin/></sdl:seg>)',
    )


def unit(source):
    body = f'<body><trans-unit id="a"><source>{source}</source></trans-unit></body>'
    return f'<xliff version="1.2"><file>{body}</file></xliff>'


CASE = FormatCase(
    format="xliff",
    fixtures=("app.xlf", "app2.xlf", "job.sdlxliff", "messages.en.xlf"),
    errors=errors,
    blank=blank,
    texts=texts,
    plurals="app.xlf",
    corpus=("xliff12/*", "xliff2/*"),
    count_differences={
        "xliff12/okapi-segmented.xlf": (1, "one unit has two segments, and each is a block"),
    },
    nested=lambda depth: unit('<g id="1">' * depth + "Deep text" + "</g>" * depth).encode(),
    blow_ups={"entities": lambda: xml_entity_blow_up("xliff", unit("&big;"))},
)
