"""One repository, from `init` to a week later."""

import json
import re
from contextlib import chdir

import tomlkit
from typer.testing import CliRunner

from e2e.trial import readers, week
from e2e.trial.copies import expression
from e2e.trial.repositories import NO_LANGUAGES, OPTIONAL, SEEN_IN_THE_DIFF
from tabloc.hosts.cli.app import app
from tabloc.repository.patterns import Pattern

MANY_FORMS = ("ru", "pl", "uk", "ar")
NEW = ("cy", "mt", "gd", "kw", "gv", "rm", "sm", "wo")
_OUR_DOING = ("Skipped, because tabloc.toml does not list", "Text that needs translating")
_FUZZY_COPY = re.compile(rb'(?m)^#,.* fuzzy.*\n(?:#\|.*\n)*msgid (".+")\nmsgstr (?:\1|"")\n')
_NEW_COPY = re.compile(
    rb'(?s)<source>((?:(?!</source>).)*)</source>\s*<target state="new">\1</target>'
)
# The source's anchor, which a person's heading gains where a link needs it.
_PINNED = re.compile(rb'(?m)(?:<a id="[^"]+"></a>| \{#[^{}]+\})(?=\r?$)')
# A line that holds no finished text, so that filling it in changes it.
_UNFILLED = re.compile(
    rb"""(""|''|{}|\[\]|:)[,;]?$|"unfinished"|<numerusform ?(/>|></)|"state" : |^<resources.*>$"""
)


class Trial:
    def __init__(self, repository, checkout, server):
        self.repository, self.checkout, self.server = repository, checkout, server
        self.faults = list(SEEN_IN_THE_DIFF.get(repository.name, ()))
        self.notes, self.errors = [], []

    def run(self):
        setup = self.tabloc("init", "--provider", "openai", "--model", "model-a")
        if not setup.get("written"):
            self.faults.append("init wrote nothing")
            return
        self.judge_setup(setup)
        self.errors = self.check()
        self.keep_three_languages(setup["locales"])
        # Other languages may have excused a text, and they are gone now.
        known = {(e["file"], e["id"]) for e in self.check()}
        if not self.translate("translate"):
            self.faults.append("translate wrote nothing")
        for error in (e for e in self.check() if (e["file"], e["id"]) not in known):
            self.faults.append(f"a new error in {error['file']}, {error['id']}: {error['message']}")
        if self.translate("again") or self.server.texts:
            self.faults.append(f"a second run wrote, or sent {self.server.texts[:3]}")
        self.a_week_later([path for path in setup["sources"] if not self.is_optional(path)])

    def tabloc(self, *arguments):
        with chdir(self.checkout.root):
            ran = CliRunner().invoke(app, [*arguments, "--json"])
        said = (line for line in ran.stderr.splitlines() if not line.startswith(_OUR_DOING))
        self.notes += [line for line in said if line not in self.notes]
        status, result = ran.exit_code, json.loads(ran.stdout or "{}")
        if status and not (arguments[0] == "check" and result.get("errors")):
            problems = [file["problem"] for file in result.get("files", ()) if file.get("problem")]
            causes = [*(result.get("errors") or ()), *result.get("failed", ()), *problems]
            self.faults.append(f"{arguments[0]} exits {status}: {causes[:3] or ran.stderr or ran}")
        return result

    def check(self):
        return [f for f in self.tabloc("check").get("findings", ()) if f["severity"] == "error"]

    def files(self):
        paths = self.checkout.git("ls-files", "-zco", "--exclude=.tabloc").split("\0")[:-1]
        return {path: (self.checkout.root / path).read_bytes() for path in paths}

    def is_optional(self, path):
        return path.startswith(OPTIONAL.get(self.repository.name, ()))

    def judge_setup(self, setup):
        paths, sources, expected = list(self.files()), set(setup["sources"]), set()
        for entry in self.repository.entries:
            target = expression(entry.target)
            own = entry.source if "/" in entry.source else entry.target.replace("@", entry.source)
            found = set(filter(expression(own).fullmatch, paths))
            found -= set(filter(target.fullmatch, found)) if "**" in entry.source else set()
            expected |= found or set(filter(target.fullmatch, sources)) or {entry.target}
            ours = found or expected
            rules = [r for r in setup["files"] if any(map(Pattern(r["source"]).match, ours))]
            syntaxes = {rule["syntax"] or "general" for rule in rules}
            if syntaxes != {entry.syntax}:
                self.faults.append(f"{entry.target} has the syntax {syntaxes}, not {entry.syntax}")
        sources = {path for path in sources if not self.is_optional(path)}
        if sources != expected:
            extra, lacking = sorted(sources - expected), sorted(expected - sources)
            self.faults.append(f"init adds {extra[:5]}, and lacks {lacking[:5]}")
        spellings = {
            re.sub(r"-v\d+$", "", match[1].lower())  # Without Android's API level.
            for entry in self.repository.entries
            for match in map(expression(entry.target).fullmatch, paths)
            if match and match.groups() and match[1] not in (entry.source, "en", "qqq")
        }
        named = [notice.partition(" is skipped: ")[0] for notice in setup["skipped"]]
        for code in NO_LANGUAGES.get(self.repository.name, ()):
            spellings -= {code.lower() for path in named if code in re.split("[/.]", path)}
        if len(setup["locales"]) < len(spellings):
            listed = f"{len(setup['locales'])} of {len(spellings)}"
            self.faults.append(f"init lists {listed} languages: {setup['skipped'][:4]}")

    def keep_three_languages(self, locales):
        many = [code for base in MANY_FORMS for code in locales if code.split("-")[0] == base]
        german = [code for code in locales if code.split("-")[0] == "de"]
        spoken = {code.split("-")[0] for code in locales}
        kept = [*many[:1], *german[:1], next(code for code in NEW if code not in spoken)]
        config = tomlkit.parse(self.checkout.read("tabloc.toml"))
        for table in (table for table in (config, *config["files"]) if "locales" in table):
            table["locales"] = [code for code in kept[:-1] if code in table["locales"]] + kept[-1:]
        self.checkout.write({"tabloc.toml": tomlkit.dumps(config)})

    def translate(self, step):
        """Judges the files that it writes, commits them as `step`, and returns them."""
        self.checkout.commit()
        before = self.files()
        self.server.reset()
        self.tabloc("translate", "--base-url", self.server.base_url(), "--price", "1,1")
        written = {path: data for path, data in self.files().items() if data != before.get(path)}
        for path in written.keys() - {"tabloc.lock"}:
            self.judge_file(step, path, before.get(path), written[path])
        self.checkout.commit()
        self.checkout.git("tag", step)
        return written

    def judge_file(self, step, path, old, new):
        if self.is_optional(path):
            return
        if not any(expression(entry.target).fullmatch(path) for entry in self.repository.entries):
            self.faults.append(f"{step} wrote {path}")
            return
        old, new = (data and _PINNED.sub(b"", data) for data in (old, new))
        try:
            now, then = readers.texts(path, new), readers.texts(path, old) if old else {}
        except Exception as error:
            self.faults.append(f"after {step}, {path} does not load: {error}")
            return
        lost = [k for k, text in then.items() if now.get(k) != text and not _is_stand_in(text)]
        if lost:
            self.faults.append(f"{step} changed {len(lost)} texts in {path}: {lost[:3]}")
        finished = _NEW_COPY.sub(b"", _FUZZY_COPY.sub(b"", old or b""))
        if step == "translate" and (line := _first_lost_line(finished, new)):
            self.faults.append(f"{step} changed a line of {path}: {line.decode(errors='replace')}")

    def a_week_later(self, sources):
        for path in sorted(sources, key=lambda path: -(self.checkout.root / path).stat().st_size):
            if changed := week.changed(path, self.checkout.read(path)):
                self.checkout.write({path: changed})
                break
        else:
            self.faults.append("no source has three plain texts to change")
            return
        written = self.translate("week")
        sent = set(self.server.texts)
        if sent != {week.ADDED, week.REWORDED} or len(self.server.texts) > 6:
            self.faults.append(f"a week's changes sent {self.server.texts[:8]}")
        wanted = [week.ADDED.upper(), week.REWORDED.upper(), *re.findall("Renamed", changed)[:1]]
        translations = (data for path, data in written.items() if path != "tabloc.lock")
        if not any(all(word.encode() in data for word in wanted) for data in translations):
            self.faults.append("a week's changes are in no translation")


def _is_stand_in(text):
    return re.search(r"\b[a-z]{2,3}(-[a-z]+)?\d{3} ", text)


def _first_lost_line(old, new):
    """Each line must stay, in order, unless it was unfilled. It may gain a comma."""
    remaining = (line.replace(b",\r", b"\r").removesuffix(b",") for line in new.split(b"\n"))
    for line in old.split(b"\n"):
        is_kept = line.strip() and not _UNFILLED.search(line.strip())
        if is_kept and line.replace(b",\r", b"\r").removesuffix(b",") not in remaining:
            return line
    return None
