"""Files, plug-ins and projects with markup in every field."""

import io
import json
import sqlite3
import zipfile
from contextlib import closing
from xml.sax.saxutils import escape

from testkit.wheels import small_wheel

MARKUP = "\"'></textarea></select><img data-marked src=marked onerror=marked=1>"
"""It breaks out of an attribute and a text area, loads something, and runs a script."""
NAME = "\"'><img data-marked src=marked onerror=marked=1>"
"""For where a slash would be a folder."""
_XML, _QUOTED = escape(MARKUP, {'"': "&quot;"}), json.dumps(MARKUP)[1:-1]
_ICU = "{n, plural, one {# cup <img data-marked>} other {# cups <img data-marked>}}"


def strings(greeting="Good morning"):
    texts = {"a": f"{greeting} {MARKUP}", "b": "Plain words", "c": f"Count %d {MARKUP}"}
    texts |= {"d": "Same words", "e": _ICU, "f": f"Again {MARKUP}", "g": f"Again {MARKUP}"}
    return json.dumps({f"{key} {MARKUP}": text for key, text in texts.items()})


GERMAN = {"a": f"Guten  Morgen {MARKUP}", "c": f"Zähle <b data-marked>{MARKUP}", "d": "Same words"}
FILES = {
    f"{NAME}.en.json": strings(),
    f"{NAME}.de.json": json.dumps({f"{key} {MARKUP}": text for key, text in GERMAN.items()}),
    f"{NAME}.po": f"""msgid ""
msgstr "Language: de\\nLast-Translator: {_QUOTED}\\n"

# {MARKUP}
#. {MARKUP}
#: {MARKUP}
msgctxt "{_QUOTED}"
msgid "Good morning to all {_QUOTED}"
msgstr "Guten Morgen an alle {_QUOTED}"
""",
    f"{NAME}.xlf": f"""<xliff version="1.2"><file original="{_XML}" source-language="en"
target-language="de"><body><trans-unit id="{_XML}" resname="{_XML}"><source>See
<ph id="1" equiv-text="{_XML}">{_XML}</ph></source><note from="{_XML}">{_XML}</note></trans-unit>
<trans-unit id="figure"><source>1,250</source></trans-unit></body></file></xliff>""",
    f"{NAME}.md": f"# Tea {MARKUP}\n\nBoil [it](marked). Pour ![it](marked) {MARKUP}.\n",
    # With another outline, so that it has to be aligned.
    f"{NAME}.de.md": f"Tee {MARKUP}\n\n## Koche [es](marked).\n\nGieße ![es](marked) {MARKUP}.\n",
    f"{NAME}.html": f'<link rel=stylesheet href=marked><p title="{_XML}">A page {MARKUP}</p>'
    f'<p>Follow <a href="{_XML}">{_XML}</a> now</p>',
    f"broken {NAME}.json": f"{{{MARKUP}",
}
_CELL = MARKUP.replace('"', '""')
TERMS = f'en,de,note\nmorning,"Früh {_CELL}","{_CELL}"\n"Tea {_CELL}",Tee,\n'
MEMORY = f"""<tmx version="1.4"><header srclang="en" creationtool="{_XML}"/><body>
<tu tuid="{_XML}"><note>{_XML}</note><tuv xml:lang="en"><seg>Good evening, {_XML}</seg></tuv>
<tuv xml:lang="de"><seg>Guten Abend {_XML}</seg></tuv></tu></body></tmx>"""
_PROSE = f"I think {MARKUP}\n\n[Go](javascript:marked=1) ![a](marked)\n\n```{MARKUP}\n{MARKUP}\n```"
_CALL = {"id": MARKUP, "type": "function", "function": {"name": MARKUP, "arguments": MARKUP}}
CONVERSATION = json.dumps(
    {
        "title": MARKUP,
        "model": MARKUP,
        "messages": [
            {"role": "user", "name": MARKUP, "content": f"What is this? {MARKUP}"},
            {"role": "assistant", "content": _PROSE, "reasoning": _PROSE, "tool_calls": [_CALL]},
            {"role": "tool", "tool_call_id": MARKUP, "content": MARKUP},
        ],
    }
)


def repository():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(f"{NAME}/en.json", strings())
        archive.writestr(f"{NAME}/de.json", FILES[f"{NAME}.de.json"])
        archive.writestr("README", "")
    return data.getvalue()


def plugins(folder):
    """One whose check finds fault with every text, and one that cannot be loaded."""
    check = f"""
from tabloc import Check, Flaw
check = Check("", {MARKUP!r}, on_text=lambda text: Flaw({MARKUP!r}))
"""
    wheels = [
        small_wheel(folder, "checker", check, "[tabloc.checks]\nmarked = checker:check"),
        small_wheel(folder, "failing", "", "[tabloc.checks]\n<img data-marked> = failing:check"),
    ]
    for wheel in wheels:
        with zipfile.ZipFile(wheel) as old:
            members = {name: old.read(name).decode() for name in old.namelist()}
        with zipfile.ZipFile(wheel, "w") as new:
            for name, text in members.items():
                new.writestr(name, text.replace("\nVersion: 1.0", f"\nVersion: 1.0{MARKUP}"))
    return wheels


def marked_project(data, wanted):
    """A .tabloc file with markup after each string in the fields that `wanted` accepts.

    A field is "table.column", followed by the keys that lead to it in a column's JSON.
    """

    def marked(value, field):
        if isinstance(value, dict):
            return {key: marked(item, f"{field}.{key}") for key, item in value.items()}
        if isinstance(value, list):
            return [marked(item, f"{field}.{index}") for index, item in enumerate(value)]
        # The empty text stands for empty JSON too, in the journal.
        if not isinstance(value, str) or (field, value) == ("texts.text", ""):
            return value
        if (inner := _json_in(value)) is not None:
            changed = marked(inner, field)
            prefix = "" if value[0] in "[{" else value[0]
            return value if changed == inner else prefix + json.dumps(changed)
        return value + MARKUP if wanted(field) else value

    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(data)
        for (table,) in database.execute(_TABLES).fetchall():
            cursor = database.execute(f"SELECT * FROM {table}")
            columns = [f"{table}.{column[0]}" for column in cursor.description]
            rows = [tuple(map(marked, row, columns)) for row in cursor.fetchall()]
            database.execute(f"DELETE FROM {table}")
            database.executemany(
                f"INSERT INTO {table} VALUES ({','.join('?' * len(columns))})", rows
            )
        database.commit()
        return database.serialize()


_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"


def _json_in(text):
    """Runs that hold a plural are JSON behind a control character."""
    text = text[1:] if text[:1] < " " else text
    try:
        return json.loads(text) if text.startswith(("[", "{")) else None
    except ValueError:
        return None
