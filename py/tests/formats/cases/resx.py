import re

from tests.formats.case import FormatCase
from tests.formats.independent import decoded, xml_entity_blow_up, xml_errors, xml_root


def errors(data):
    if problems := xml_errors(data):
        return problems
    names = [entry.get("name") for entry in xml_root(data).findall("data")]
    return [f"{name} is repeated" for name in names if names.count(name) > 1]


def blank(data):
    """Only the values of strings: typed data and metadata stay."""
    string = r'(<data name="(?!&gt;)[^"]*"(?: xml:space="preserve")?>\s*<value>).*?</value>'
    return re.sub(string, r"\1", decoded(data), flags=re.DOTALL)


def root(content):
    return f'<root><data name="a"><value>Deep text</value></data>{content}</root>'


CASE = FormatCase(
    format="resx",
    fixtures=("Form.resx",),
    errors=errors,
    blank=blank,
    texts=lambda data: [value.text or "" for value in xml_root(data).iter("value")],
    corpus=("resx/*",),
    nested=lambda depth: root("<x>" * depth + "</x>" * depth).encode(),
    blow_ups={"entities": lambda: xml_entity_blow_up("root", root("&big;"))},
)
