"""Seeded source files. A text has about 60 characters, and one in four has a placeholder."""

import json
import random
import string


def texts(count: int, seed: int = 1, placeholder: str = "{name}") -> list[str]:
    chance = random.Random(seed)
    vocabulary = [
        "".join(chance.choices(string.ascii_lowercase, k=chance.randint(2, 9))) for _ in range(5000)
    ]
    result = []
    for number in range(count):
        words = chance.choices(vocabulary, k=9)
        if number % 4 == 0:
            words[4] = placeholder
        result.append(" ".join(words).capitalize() + ".")
    return result


def as_json(count: int, seed: int = 1) -> bytes:
    groups: dict[str, dict[str, str]] = {}
    for number, text in enumerate(texts(count, seed)):
        groups.setdefault(f"screen{number // 50}", {})[f"text{number}"] = text
    return json.dumps(groups, indent=2).encode()


def as_po(count: int, seed: int = 1) -> bytes:
    entries = ['msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=UTF-8\\n"\n']
    for number, text in enumerate(texts(count, seed, "%s")):
        flag = "#, c-format\n" if "%s" in text else ""
        entries.append(f'#: src/screen{number // 50}.c:{number}\n{flag}msgid "{text}"\nmsgstr ""\n')
    return "\n".join(entries).encode()


def as_xliff(count: int, seed: int = 1) -> bytes:
    units = "".join(
        f'      <trans-unit id="text{number}">\n        <source>{text}</source>\n'
        "      </trans-unit>\n"
        for number, text in enumerate(texts(count, seed))
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">\n'
        '  <file original="app" source-language="en" datatype="plaintext">\n'
        f"    <body>\n{units}    </body>\n  </file>\n</xliff>\n"
    ).encode()


FILES = {"app.pot": as_po, "app.xlf": as_xliff, "en.json": as_json}
