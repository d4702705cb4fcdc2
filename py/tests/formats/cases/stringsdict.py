import plistlib
import re
from xml.parsers.expat import ExpatError

from tests.formats.case import FormatCase
from tests.formats.independent import decoded, xml_entity_blow_up

FORMAT = "NSStringLocalizedFormatKey"


def strings_in(value):
    return [value] if isinstance(value, str) else [s for v in value.values() for s in strings_in(v)]


def errors(data):
    try:
        entries = plistlib.loads(data)
    except (ExpatError, ValueError) as error:
        return [str(error)]
    return [
        f"{key} lacks the other form of {name}"
        for key, entry in entries.items()
        for name in re.findall(r"#@(\w+)@", " ".join(strings_in(entry)))
        if "other" not in entry.get(name, {})
    ]


def blank(data):
    text = (
        rf"(<key>(?:{FORMAT}|zero|one|two|few|many|other|\d+)</key>\s*(?:<!--.*?-->\s*)?<string>)"
    )
    return re.sub(text + "[^<]*", r"\1", decoded(data))


def plist(content):
    entry = f"<key>a</key><dict><key>{FORMAT}</key><string>Deep text</string>{content}</dict>"
    return f"<plist><dict>{entry}</dict></plist>"


def doubling_variables():
    levels = {f"v{n}": dict.fromkeys(("one", "other"), f"x %#@v{n + 1}@") for n in range(18)}
    return plistlib.dumps({"a": {FORMAT: "%#@v0@", **levels}})


CASE = FormatCase(
    format="stringsdict",
    fixtures=("Localizable.stringsdict",),
    errors=errors,
    blank=blank,
    texts=lambda data: [text.replace("%%", "%") for text in strings_in(plistlib.loads(data))],
    plurals="Localizable.stringsdict",
    corpus=("stringsdict/*",),
    nested=lambda depth: plist("<key>k</key><dict>" * depth + "</dict>" * depth).encode(),
    blow_ups={
        "entities": lambda: xml_entity_blow_up("plist", plist("&big;")),
        "variables": doubling_variables,
    },
)
