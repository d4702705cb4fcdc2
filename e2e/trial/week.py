"""A week's changes to a source, made in its text as a developer would."""

import re

REWORDED, ADDED = "Zebras were reworded", "Zebras were added"

_KEY = r"(?P<key>[A-Za-z][\w.-]+)"
_TEXT = r"(?P<text>[A-Z][a-z]+(?: [A-Za-z]+)*\.?)"
_END = r"\r?\n"
_ENTRIES = [
    rf'^ +"{_KEY}": {{\s+"message": "{_TEXT}",[^{{}}]*}},{_END}',
    rf'^- id: {_KEY}\s+translation: "{_TEXT}"{_END}',
    rf'^ +<string name="{_KEY}">{_TEXT}</string>{_END}',
    rf'^ +<data name="{_KEY}"[^>]*>\s+<value>{_TEXT}</value>\s+</data>{_END}',
    rf"^ +<trans-unit id=.{_KEY}.>\s+<source>.*\s+<target>{_TEXT}</target>\s+</trans-unit>{_END}",
    rf'^ +<trans-unit id="(?P<key>\d+)".*\s+<source>{_TEXT}</source>\n(?: {{8}}.*\n)+.*\n',
    rf"^ +<message>\s+(?:<location.*\s+)*<source>{_TEXT}</source>\s+<trans.*\s+</message>{_END}",
    rf'(?<=\n\n)(?:#[:.,].*\n)*msgid "{_TEXT}"\nmsgstr "(?P=text)?"\n\n',
    rf'^    "{_KEY}" : {{\n(?:     .*\n)*? +"en" : .*\n.*\n.*\n +"value" : "{_TEXT}"\n'
    r"(?:     .*\n)*    },\n",
    rf"""^[ \t]*['"]?{_KEY}['"]? *(?::|=>) *['"]{_TEXT}['"],{_END}""",
    rf'^"?{_KEY}"? *= *"?{_TEXT}(?:";?)?{_END}',
    rf"""^ +{_KEY}: ['"]?{_TEXT}['"]?{_END}""",
]
_PARAGRAPH = rf"(?<=\n\n){_TEXT}\n\n"
# In Apple's catalogs, the translations stand in the entry.
_OTHER_LANGUAGE = re.compile(
    r'(?m)(?:,\n|^) {8}"(?!en")[\w-]+" : {\n(?: {9}.*\n)* {8}}(?:,\n(?= {8}"en"))?'
)


def changed(path, source):
    """One text is reworded, one added and one removed; a key, if there are keys, is renamed."""
    for pattern in [_PARAGRAPH] if path.endswith((".md", ".mdx")) else _ENTRIES:
        entries = [m for m in re.finditer(pattern, source, re.MULTILINE) if _is_alone(m, source)]
        if len(entries) >= 3:
            break
    else:
        return None
    reworded, removed, renamed = entries[:3]
    added = _OTHER_LANGUAGE.sub("", _with(reworded, ADDED, "Added"))
    edits = {
        reworded[0]: _with(reworded, REWORDED) + added,
        removed[0]: "",
        renamed[0]: _with(renamed, renamed["text"], "Renamed"),
    }
    for old, new in edits.items():
        source = source.replace(old, new)
    return source


def _is_alone(entry, source):
    key = entry.groupdict().get("key", "")
    is_part = re.search(r"(^|_)(one|other|plural|description)$", key) or f'"@{key}"' in source
    return not is_part and source.count(entry[0]) == 1


def _with(entry, text, suffix=""):
    start, end = (at - entry.start() for at in entry.span("text"))
    before, after = entry[0][:start], entry[0][end:]
    if key := entry.groupdict().get("key"):
        before = before.replace(key, key + suffix)
    return before + text + after.replace(f'"{entry["text"]}"', f'"{text}"')
