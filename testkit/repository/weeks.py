"""Four weeks in the life of a repository, which a `user` keeps translated.

`user.set_up(checkout)` makes the config, for German and Polish, and `user.update(checkout)`
translates and writes. A checkout that the user has not seen has no database.
"""

import json

from tabloc.repository.lock import lock_data, read_lock
from testkit.providers import translated
from testkit.repository.checkout import Checkout

MODEL = "model-a"
WEB, APP, MAIL, GUIDE = (
    "web/locales/{}/common.json",
    "app/res/values{}/strings.xml",
    "mail/locale/{}/LC_MESSAGES/mail.po",
    "docs/{}/guide.md",
)
POT = "mail/locale/mail.pot"
_HEADER = 'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=UTF-8\\n"\n'

FILES = {
    ".gitignore": "build/\nnode_modules/\n",
    "build/locales/en/copy.json": '{"built": "Never sent"}',
    "node_modules/kit/locales/en.json": '{"kit": "Never sent"}',
    "package.json": '{"name": "trips"}\n',
    WEB.format("en"): """{
  "title": "Plan a trip",
  "save": "Save changes",
  "leave": "Leave the group",
  "photos_one": "{{count}} photo",
  "photos_other": "{{count}} photos",
  "site": "https://example.com"
}
""",
    WEB.format("de"): """{
    "title": "Reise planen",
    "site": "https://example.com"
}
""",
    APP.format(""): """<resources>
    <string name="share">Share this trip</string>
    <string name="map">Open the map</string>
    <string name="quit">Sign out</string>
</resources>
""",
    APP.format("-de"): """<resources>
    <!-- Vom Team geprüft -->
    <string name="share">Diese Reise teilen</string>
</resources>
""",
    POT: _HEADER
    + """
msgid "Your trip starts tomorrow"
msgstr ""

msgid "See you soon"
msgstr ""
""",
    MAIL.format("de"): _HEADER
    + """"Language: de\\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\\n"

msgid "Your trip starts tomorrow"
msgstr "Deine Reise beginnt morgen"

msgid "See you soon"
msgstr ""
""",
    GUIDE.format("en"): """# Getting started

Create a trip and invite your friends.

```sh
trips new
```

Everyone can add places to the plan.
""",
}
PEOPLES = [
    "Reise planen",
    "Diese Reise teilen",
    "Vom Team geprüft",
    "Deine Reise beginnt morgen",
]


def de(text):
    return translated(text, "de", MODEL)


def pl(text):
    return translated(text, "pl", MODEL)


def both(*texts):
    return [(locale, text) for text in texts for locale in ("de", "pl")]


class Weeks:
    def __init__(self, folder, server, user):
        self.repo = Checkout.create(folder / "trips", FILES)
        self.server = server
        self.user = user
        self.peoples = list(PEOPLES)

    def update(self, sent, **options):
        """Commits, updates, commits. Returns the diff, with the lock's as entries in brief."""
        repo = self.repo
        repo.commit()
        before = _locked(repo)
        self.server.reset()
        self.user.update(repo, **options)
        received = [(call.target, text) for call in self.server.calls for text in call.texts]
        assert sorted(received) == sorted(sent), received
        diff = repo.diff()
        if "tabloc.lock" in diff:
            after = _locked(repo)
            signs = (("+" if held in after else "-", *held) for held in before ^ after)
            diff["tabloc.lock"] = sorted(_brief(*change) for change in signs)
        everything = "".join(map(repo.read, repo.git("ls-files").split()))
        assert [text for text in self.peoples if text not in everything] == []
        repo.commit()
        return diff

    def play(self):
        self.first_week()
        self.second_week()
        self.third_week()
        self.fourth_week()

    def first_week(self):
        """Set up, and fill in what the people have not translated."""
        repo = self.repo
        self.user.set_up(repo)
        assert repo.read(".gitattributes").startswith("tabloc.lock merge=union")
        sent = both("Save changes", "Leave the group", "Open the map", "Sign out", "See you soon")
        sent += both("Getting started", "Create a trip and invite your friends.")
        sent += both("Everyone can add places to the plan.", "<1/> photo", "<1/> photos")
        sent += [("pl", "<1/> photos")] * 2
        sent += [("pl", t) for t in ("Plan a trip", "Share this trip", "Your trip starts tomorrow")]
        diff = self.update(sent)
        assert diff.keys() == {
            *(path.format(c) for path in (WEB, MAIL, GUIDE) for c in ("de", "pl")),
            *(APP.format(suffix) for suffix in ("-de", "-pl")),
            "tabloc.lock",
        }
        assert diff[WEB.format("de")] == [
            f'+    "save": "{de("Save changes")}",',
            f'+    "leave": "{de("Leave the group")}",',
            f'+    "photos_one": "{de("{{count}} photo")}",',
            f'+    "photos_other": "{de("{{count}} photos")}",',
        ]
        assert diff[APP.format("-de")] == [
            f'+    <string name="map">{de("Open the map")}</string>',
            f'+    <string name="quit">{de("Sign out")}</string>',
        ]
        assert diff[MAIL.format("de")] == ['-msgstr ""', f'+msgstr "{de("See you soon")}"']
        assert self.update([]) == {}

    def second_week(self):
        """A new key, reworded sources, a paragraph pushed down the page, and fixes by hand."""
        repo = self.repo
        repo.edit(WEB.format("en"), '  "leave"', '  "undo": "Undo that",\n  "leave"')
        repo.edit(WEB.format("en"), "Save changes", "Save your changes")
        repo.edit(APP.format(""), "Open the map", "Open the big map")
        repo.edit(APP.format("-de"), de("Open the map"), "Große Karte öffnen")
        repo.edit(POT, "starts tomorrow", "starts tomorrow morning")
        repo.edit(GUIDE.format("en"), "Create a", "It takes a minute.\n\nCreate a")
        everyone = de("Everyone can add places to the plan.")
        repo.edit(GUIDE.format("de"), everyone, "Alle können Orte hinzufügen.")
        self.peoples += ["Große Karte öffnen", "Alle können Orte hinzufügen."]

        sent = both("Undo that", "Save your changes", "It takes a minute.")
        sent += [("pl", "Open the big map"), ("pl", "Your trip starts tomorrow morning")]
        assert self.update(sent) == {
            **{
                WEB.format(code): [
                    f'-{indent}"save": "{say("Save changes")}",',
                    f'+{indent}"save": "{say("Save your changes")}",',
                    f'+{indent}"undo": "{say("Undo that")}",',
                ]
                for code, say, indent in (("de", de, "    "), ("pl", pl, "  "))
            },
            APP.format("-pl"): [
                f'-    <string name="map">{pl("Open the map")}</string>',
                f'+    <string name="map">{pl("Open the big map")}</string>',
            ],
            MAIL.format("de"): [
                "+#, fuzzy",
                '+msgid "Your trip starts tomorrow morning"',
                '+msgstr "Deine Reise beginnt morgen"',
                "+",
            ],
            MAIL.format("pl"): [
                '+msgid "Your trip starts tomorrow morning"',
                f'+msgstr "{pl("Your trip starts tomorrow morning")}"',
                "+",
            ],
            GUIDE.format("de"): [f"+{de('It takes a minute.')}", "+"],
            GUIDE.format("pl"): [f"+{pl('It takes a minute.')}", "+"],
            "tabloc.lock": sorted(
                [
                    *_each("+ common.json {} undo machine"),
                    *_each("- common.json {} save machine", "+ common.json {} save machine"),
                    *_each("- strings.xml {} map machine"),
                    "+ strings.xml de map person",
                    "+ strings.xml pl map machine",
                    "- mail.po de Your trip starts tomorrow person",
                    "+ mail.po de Your trip starts tomorrow person moved",
                    "+ mail.po de Your trip starts tomorrow morning person draft",
                    "- mail.po pl Your trip starts tomorrow machine",
                    "+ mail.po pl Your trip starts tomorrow machine moved",
                    "+ mail.po pl Your trip starts tomorrow morning machine",
                    # The new paragraph, the one that now comes after it, and the fix.
                    *_each(*["+ guide.md {} machine"] * 2, "- guide.md {} machine"),
                    "- guide.md de machine",
                    "+ guide.md de person",
                ]
            ),
        }

    def third_week(self):
        """In a fresh clone: renamed keys, a moved file, a removed key and more fixes by hand."""
        repo = self.repo = self.repo.clone("clone")
        assert self.update([]) == {}
        repo = self.repo = self.repo.clone("another")
        repo.edit(MAIL.format("de"), "#, fuzzy\n", "")
        repo.edit(WEB.format("en"), '"title"', '"heading"')
        repo.edit(WEB.format("en"), '"undo"', '"revert"')
        repo.edit(WEB.format("de"), de("Undo that"), "Rückgängig")
        repo.edit(APP.format(""), '    <string name="quit">Sign out</string>\n', "")
        for code in ("en", "de"):  # The Polish one is forgotten.
            repo.git("mv", GUIDE.format(code), f"docs/{code}/start.md")
        repo.edit("docs/en/start.md", "It takes a minute.", "It takes just a minute.")
        repo.edit("docs/de/start.md", de("Getting started"), "Erste Schritte")
        self.peoples += ["Rückgängig", "Erste Schritte"]

        diff = self.update(both("It takes just a minute."))
        lock = diff.pop("tabloc.lock")
        polish = repo.read(GUIDE.format("pl"))
        polish = polish.replace(pl("It takes a minute."), pl("It takes just a minute."))
        assert diff == {
            WEB.format("de"): ['+    "heading": "Reise planen",', '+    "revert": "Rückgängig",'],
            WEB.format("pl"): [
                f'+  "heading": "{pl("Plan a trip")}",',
                f'+  "revert": "{pl("Undo that")}",',
            ],
            "docs/de/start.md": [
                f"-{de('It takes a minute.')}",
                f"+{de('It takes just a minute.')}",
            ],
            "docs/pl/start.md": [f"+{line}" for line in polish.splitlines()],
        }
        assert [line for line in lock if line.startswith("+") and "moved" not in line] == [
            "+ common.json de heading person",
            "+ common.json de revert person",
            "+ common.json pl heading machine",
            "+ common.json pl revert machine",
            "+ mail.po de Your trip starts tomorrow morning person",
            *["+ start.md de machine"] * 2,
            *["+ start.md de person"] * 2,
            *["+ start.md pl machine"] * 4,
        ]

        repo.git("rm", GUIDE.format("pl"))
        diff = self.update([], prune=True)
        assert all(line.startswith("-") for line in diff.pop("tabloc.lock"))
        assert diff.pop(MAIL.format("de")) and diff.pop(MAIL.format("pl"))
        assert diff == {
            WEB.format("de"): ['-    "title": "Reise planen",', '-    "undo": "Rückgängig",'],
            WEB.format("pl"): [
                f'-  "title": "{pl("Plan a trip")}",',
                f'-  "undo": "{pl("Undo that")}",',
            ],
            APP.format("-de"): [f'-    <string name="quit">{de("Sign out")}</string>'],
            APP.format("-pl"): [f'-    <string name="quit">{pl("Sign out")}</string>'],
        }

    def fourth_week(self):
        """Two branches, each translated, and merged by git."""
        repo, start = self.repo, "docs/en/start.md"
        repo.git("switch", "-c", "budget")
        repo.edit(WEB.format("en"), '  "heading"', '  "cost": "Split the cost",\n  "heading"')
        repo.edit(WEB.format("en"), "Leave the group", "Leave this group")
        repo.edit(start, "It takes", "Welcome aboard.\n\nIt takes")
        self.update(both("Split the cost", "Leave this group", "Welcome aboard."))

        repo.git("switch", "main")
        assert self.update([]) == {}
        # Its line in the lock lands where the other branch's does, which only a union can merge.
        repo.edit(WEB.format("en"), 'example.com"', 'example.com",\n  "day": "Add a day"')
        repo.edit(WEB.format("de"), de("{{count}} photos"), "{{count}} Fotos")
        repo.write({start: repo.read(start) + "\n> Have a good trip.\n"})
        self.peoples += ["{{count}} Fotos"]
        self.update(both("Add a day", "Have a good trip."))

        repo.git("merge", "budget", "-m", "Merge")
        merged = repo.read("tabloc.lock").encode()
        assert merged != lock_data(read_lock(merged), merged), (
            "git was meant to leave the lock untidy"
        )
        assert self.update([]).keys() == {"tabloc.lock"}
        assert self.update([]) == {}

        repo = self.repo = repo.clone("last")
        repo.edit(WEB.format("en"), "Leave this group", "Leave for good")
        repo.edit(start, "Have a good trip.", "Have a very good trip.")
        repo.edit(start, "Everyone can add places", "Everyone can now add places")
        sent = both("Leave for good", "Have a very good trip.")
        diff = self.update([*sent, ("pl", "Everyone can now add places to the plan.")])
        assert diff["docs/de/start.md"] == [
            f"-> {de('Have a good trip.')}",
            f"+> {de('Have a very good trip.')}",
        ]
        assert json.loads(repo.read(WEB.format("de"))) == {
            "cost": de("Split the cost"),
            "heading": "Reise planen",
            "save": de("Save your changes"),
            "revert": "Rückgängig",
            "leave": de("Leave for good"),
            "photos_one": de("{{count}} photo"),
            "photos_other": "{{count}} Fotos",
            "site": "https://example.com",
            "day": de("Add a day"),
        }


def _each(*lines):
    return [line.format(code) for line in lines for code in ("de", "pl")]


def _locked(repo):
    lock = read_lock(repo.read("tabloc.lock").encode())
    return {(place, entry) for place, entries in lock.items() for entry in entries}


def _brief(sign, place, entry):
    path, locale = place
    key = "" if path.endswith(".md") else entry.key
    flags = (flag for flag in entry.flags if "=" not in flag)
    words = [sign, path.rpartition("/")[2], locale, key, entry.maker.partition(":")[0], *flags]
    return " ".join(filter(None, words))
