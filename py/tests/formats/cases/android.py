import re

from tests.formats.case import FormatCase
from tests.formats.independent import run_consumer, without, xml_entity_blow_up

FILE = "res/values/strings.xml"


def errors(data):
    result = run_consumer(["aapt2", "compile", "-o", ".", FILE], {FILE: data})
    return re.findall(r"error: (.*)", result.stderr)


def blank(data):
    """A translation holds no resource that is not to be translated."""
    return without(
        data,
        r'\n *<(string|string-array) [^>]*translatable="false"[^>]*(?:/>|(?<!/)>.*?</\1>)',
        r"\n *<color .*?</color>",
        r'\n *<string name="\w+"\s*(?:/>|>(?:@\w+/\w+|"")?</string>)',
        r"\s*<item quantity=.*?</item>",
        r"(?<=>)(?:(?!<string|<item|<!--).)*?(?=</(?:string|item)>)",
    )


def string(value):
    return f'<resources><string name="a">{value}</string></resources>'


CASE = FormatCase(
    format="android",
    fixtures=("strings.xml",),
    errors=errors,
    blank=blank,
    plurals="strings.xml",
    corpus=("android/*",),
    count_differences={
        "android/aosp-calendar.en.strings.xml": (-1, "one string is empty"),
        "android/neokapi-basic.en.strings.xml": (-1, "one string is a reference to another"),
    },
    nested=lambda depth: string("<b>" * depth + "Deep text" + "</b>" * depth).encode(),
    blow_ups={"entities": lambda: xml_entity_blow_up("resources", string("&big;"))},
)
