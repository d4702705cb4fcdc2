"""Small files that are written and read here by pattern, with none of Tabloc's parsers."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    name: str
    """Of the file, with {locale} for its language."""
    head: str
    entry: str
    tail: str
    text_pattern: str
    """Finds each translated entry, with the groups `key` and `text`."""
    remark: str
    """A comment that a person may put before an entry."""
    separator: str = "\n"

    def path(self, locale):
        return self.name.format(locale=locale)

    def source(self, texts):
        entries = (self.entry.format(key=key, text=text) for key, text in texts.items())
        return self.head + self.separator.join(entries) + self.tail

    def texts(self, content):
        found = [
            (m["key"], m["text"]) for m in re.finditer(self.text_pattern, content) if m["text"]
        ]
        assert len(found) == len(dict(found)), f"a key is there twice:\n{content}"
        return dict(found)

    def with_text(self, content, key, text):
        """As a person changes it in an editor, leaving a remark beside it."""
        (found,) = (m for m in re.finditer(self.text_pattern, content) if m["key"] == key)
        line = content.rfind("\n", 0, found.start()) + 1
        before, after = content[line : found.start("text")], content[found.end("text") :]
        return f"{content[:line]}{self.remark}\n{before}{text}{after}"

    def skeleton(self, content):
        """Its lines without the texts, or what a changed text or a new neighbour may alter."""

        def blank(found):
            return found[0].replace(found["text"], "")

        content = re.sub(
            r' state(-qualifier)?="[^"]*"', "", re.sub(self.text_pattern, blank, content)
        )
        content = re.sub(r"<source>[^<]*| target-language=\S+\"", "", content)
        return [line.rstrip(",") for line in content.split("\n")]


_KINDS = [
    Kind(
        "{locale}.json",
        "{\n",
        '\t"{key}" :  "{text}"',
        "\n}\n",
        r'"(?P<key>k\d+)" *: *"(?P<text>[^"]*)"',
        "\t// Checked with the client",
        ",\n",
    ),
    Kind(
        "app_{locale}.properties",
        "! The shop\n\n",
        "{key} : {text}",
        "\n",
        r"(?P<key>k\d+) *[:=] *(?P<text>.*)",
        "# Checked with the client",
    ),
    Kind(
        "{locale}.xml",
        "<resources >\n",
        "   <string  name='{key}'>{text}</string>",
        "\n</resources>\n",
        r"""<string +name=.(?P<key>k\d+).>(?P<text>[^<]*)<""",
        "   <!-- Checked with the client -->",
    ),
    Kind(
        "app.{locale}.xlf",
        '<xliff version="1.2">\n<file original="app" source-language="en"><body>\n',
        '<trans-unit id="{key}">\n  <source>{text}</source>\n</trans-unit>',
        "\n</body></file>\n</xliff>\n",
        r'id="(?P<key>k\d+)"[^>]*>\s*<source>[^<]*</source>\s*<target[^>]*>(?P<text>[^<]*)<',
        "<!-- Checked with the client -->",
    ),
]
KINDS = {kind.name.rpartition(".")[2]: kind for kind in _KINDS}
