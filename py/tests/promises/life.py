"""A state machine that plays a project's life, and holds each step against the five promises."""

import asyncio
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
)

from tabloc.model.runs import spelled
from tabloc.project.configuring import configure
from tabloc.project.editing.edits import clear_rows, confirm_rows, set_excluded
from tabloc.project.project import Project
from tabloc.project.runs.running import Access, run
from tabloc.providers.base import ProviderSettings
from tabloc.repository.folder import LOCK
from testkit.providers import translated
from tests.promises.desks import Crash
from tests.promises.files import KINDS
from tests.promises.line import PREFIX, HeldLine
from tests.support import QUICK, SharedDisk, edit, rows

HOSTS = {"model-a": "a.example.test", "model-b": "b.example.test"}
CODE = "%1$s"
BATCHES_IN_FLIGHT = 2
"""Twice the concurrency, which is one here."""

positions = st.integers(0, 7)


class Written(NamedTuple):
    """By a person."""

    text: str
    source: str


def provider(model):
    return ProviderSettings("ollama", model, f"https://{HOSTS[model]}{PREFIX}")


def is_sound(source, text):
    return text.count("%") == text.count(CODE) == source.count(CODE) and "<" not in text


def as_sent(source):
    return source.replace(CODE, "<1/>")


def by_machine(source, model):
    return translated(as_sent(source), "de", model).replace("<1/>", CODE)


def is_subsequence(part, whole):
    remaining = iter(whole)
    return all(line in remaining for line in part)


class Life(RuleBasedStateMachine):
    def __init__(self, server, desk):
        super().__init__()
        self.server, self.new_desk = server, desk
        self.runner = asyncio.Runner()
        self.wait = self.runner.run
        self.numbers = count()
        self.job = None
        self.model, self.confidential = "model-a", False
        self.source, self.removed, self.excluded = {}, [], set()
        self.persons = {}
        """By key, whether or not the source still has it."""
        self.ever_written = set()
        self.ever_in_file = set()
        self.handed_over = {}
        """The file's texts as of the last export or edit by hand."""
        self.machines_in_file = {}
        """By key, each machine's text that the database has seen in the file."""
        self.locks, self.has_confirmed = [], False
        self.paid = []
        """For each good answer that arrived: its model, and its texts."""
        self.may_send = set()
        """Each host, model and text that a run has had a reason to send."""

    def teardown(self):
        self.runner.close()
        self.server.behave()
        self.server.reset()

    @initialize(extension=st.sampled_from(list(KINDS)), size=st.integers(2, 7))
    def begin(self, extension, size):
        kind = KINDS[extension]
        self.kind, self.desk = kind, self.new_desk(kind)
        self.output = kind.path("de")
        self.open(SharedDisk())
        self.set_up()
        self.source = {self.new_key(): self.new_source() for _ in range(size)}
        self.save_source()

    def open(self, disk):
        self.disk, self.line, self.job = disk, HeldLine(self.server), None
        self.project = self.wait(Project.open(disk.tab()))
        self.project.retry_policy = QUICK

    def set_up(self):
        chosen = {"provider": provider(self.model), "local_only": self.confidential}
        self.wait(configure(self.project, locales=("de",), concurrency=1, **chosen))

    def new_key(self):
        return f"k{next(self.numbers)}"

    def new_source(self):
        number = next(self.numbers)
        return f"This is sentence {number} for {CODE if number % 2 else 'everyone'} to read"

    def key_at(self, position, keys=None):
        keys = list(self.source if keys is None else keys)
        return keys[position % len(keys)]

    def rows(self):
        return self.wait(rows(self.project))

    def shown(self, found=None):
        found = (found or self.rows()).items()
        return {k: (spelled(r.target.runs), r.target.by_person) for k, r in found if r.target}

    def note_person(self, key, text):
        self.persons[key] = Written(text, self.source[key])
        self.ever_written.add(self.persons[key])

    def typed(self, key):
        return (
            f"Von Hand {next(self.numbers)} {CODE if CODE in self.source[key] else 'hier'} getippt"
        )

    # The source

    def save_source(self):
        if self.desk.keeps_files:
            self.finish()  # A folder is not read while a job runs.
        path = self.kind.path("en")
        self.desk.files[path] = self.kind.source(self.source)
        self.wait(self.desk.take(self.project, path))

    @rule(twin=st.none() | positions)
    def add_text(self, twin):
        text = self.new_source() if twin is None else self.source[self.key_at(twin)]
        self.source[self.new_key()] = text
        self.save_source()

    @rule(position=positions)
    def reword(self, position):
        self.source[self.key_at(position)] = self.new_source()
        self.save_source()

    @rule(position=positions)
    def rename(self, position):
        old, new = self.key_at(position), self.new_key()
        self.source = {new if key == old else key: text for key, text in self.source.items()}
        if old in self.persons:
            self.persons[new] = self.persons.pop(old)
        if old in self.excluded:
            self.excluded.add(new)
        self.save_source()

    @precondition(lambda self: len(self.source) > 1)
    @rule(position=positions)
    def remove(self, position):
        key = self.key_at(position)
        text = self.source.pop(key)
        # A text that has a twin may rightly be taken over by a later one.
        if text not in self.source.values():
            self.removed.append((key, text))
        self.save_source()

    @precondition(lambda self: self.removed)
    @rule()
    def bring_back(self):
        key, text = self.removed.pop()
        self.source[key] = text
        self.save_source()

    # A person

    @rule(position=positions, breaks_it=st.booleans())
    def edit(self, position, breaks_it):
        key = self.key_at(position)
        text = self.typed(key).replace(CODE, "-") if breaks_it else self.typed(key)
        self.wait(edit(self.project, key, text))
        self.note_person(key, text)

    @rule(position=positions)
    def confirm(self, position):
        key = self.key_at(position)
        row = self.rows()[key]
        if self.wait(confirm_rows(self.project, "de", [row.id])):
            self.has_confirmed = True
            self.note_person(key, self.shown()[key][0])
            assert is_sound(self.source[key], self.persons[key].text), "a broken text is done"

    @rule(position=positions)
    def clear(self, position):
        self.finish()
        key = self.key_at(position)
        self.wait(clear_rows(self.project, "de", [self.rows()[key].id]))
        self.persons.pop(key, None)

    @rule(position=positions)
    def exclude(self, position):
        key = self.key_at(position)
        self.wait(set_excluded(self.project, [self.rows()[key].id], excluded=True))
        self.excluded.add(key)

    @precondition(lambda self: self.handed_over.keys() & self.source.keys())
    @rule(position=positions)
    def edit_the_file(self, position):
        key = self.key_at(position, sorted(self.handed_over.keys() & self.source.keys()))
        text = self.handed_over[key] = self.typed(key)
        files = self.desk.files
        files[self.output] = self.kind.with_text(files[self.output], key, text)
        if self.desk.keeps_files:
            self.finish()
        self.wait(self.desk.take(self.project, self.output))
        earlier = self.persons.get(key)
        if earlier and earlier.text not in self.ever_in_file:
            assert spelled(self.rows()[key].target.alternative) == earlier.text, "an edit is lost"
        self.note_person(key, text)
        self.ever_in_file.add(text)

    def may_return(self):
        keys = self.machines_in_file.keys() & self.source.keys() & self.handed_over.keys()
        return [] if self.has_confirmed else sorted(keys - self.persons.keys())

    @precondition(may_return)
    @rule(position=positions, age=positions)
    def put_back_an_older_text(self, position, age):
        key = self.key_at(position, self.may_return())
        text = self.handed_over[key] = self.key_at(age, self.machines_in_file[key])
        files = self.desk.files
        files[self.output] = self.kind.with_text(files[self.output], key, text)
        self.finish()
        self.wait(self.desk.take(self.project, self.output))

    # A lock from before a confirmation is another branch's, on which the text is a machine's.
    @precondition(lambda self: self.locks and not self.has_confirmed)
    @rule(age=positions)
    def put_back_an_older_lock(self, age):
        self.desk.files[LOCK] = self.key_at(age, self.locks)

    @precondition(lambda self: LOCK in self.desk.files)
    @rule()
    def lose_the_lock(self):
        del self.desk.files[LOCK]

    @rule(model=st.sampled_from(list(HOSTS)), confidential=st.sampled_from([False] * 3 + [True]))
    def change_settings(self, model, confidential):
        self.model, self.confidential = model, confidential
        self.audit_calls()
        self.set_up()
        if confidential:
            self.line.calls.clear()
            self.may_send.clear()

    # Runs

    @rule(mischief=st.none() | st.integers(0, 9), answers=st.integers(0, 4))
    def start(self, mischief, answers):
        if self.job is None or self.job.done():
            self.begin_run(mischief)
        self.wait(self.play(answers))

    def begin_run(self, mischief=None):
        if self.job and not self.job.cancelled():
            self.job.result()
        self.server.behave()
        if mischief is not None:
            self.server.misbehave(mischief, rate=0.5)
        if not self.confidential:
            self.may_send |= {
                (HOSTS[self.model], self.model, as_sent(text))
                for key, text in self.source.items()
                if key not in self.persons and key not in self.excluded
            }
        self.job = self.runner.get_loop().create_task(run(self.project, Access(self.line)))

    async def play(self, answers):
        """Until that many calls are answered and another waits, or nothing is left to do."""
        async with asyncio.timeout(60):
            while self.is_working() and (answers or not self.line.waiting):
                if self.line.waiting:
                    self.audit_calls()
                    self.line.answer_one()
                    answers -= 1
                await asyncio.sleep(0)

    def is_working(self):
        in_flight = any(t.dispatcher.working for _, t in self.project.translators)
        return in_flight or (self.job and not self.job.done())

    def finish(self):
        self.wait(self.play(10**6))
        if self.job and not self.job.cancelled():
            self.job.result()

    @precondition(lambda self: not self.confidential)
    @rule()
    def translate_everything(self):
        self.finish()
        self.begin_run()
        self.finish()
        shown = self.shown()
        for key, source in self.source.items():
            if key not in self.persons and key not in self.excluded:
                # A new key may have taken over a person's text from one that was removed.
                text, by_person = shown[key]
                is_filled = text == by_machine(source, self.model) or self.is_recycled(text, source)
                assert is_filled or by_person

    def is_recycled(self, text, source):
        """The memory fills a text from a person's translation of the same words."""
        return Written(text, source) in self.ever_written

    @rule(position=positions)
    def edit_while_the_provider_works(self, position):
        self.reword(position)
        self.start(mischief=None, answers=0)
        self.edit(position, breaks_it=False)
        self.finish()

    @precondition(lambda self: self.job)
    @rule()
    def stop(self):
        self.job.cancel()
        self.wait(asyncio.wait([self.job]))

    @rule(answer=st.booleans(), ticks=st.integers(0, 8))
    def crash(self, answer, ticks):
        if answer and self.line.waiting:
            self.line.answer_one()
        for _ in range(ticks):
            self.wait(asyncio.sleep(0))
        self.audit_calls()
        if self.is_working():
            del self.paid[-BATCHES_IN_FLIGHT:]
        survivor = self.disk.crash()
        self.runner.close()
        self.runner = asyncio.Runner()
        self.wait = self.runner.run
        self.open(survivor)

    @rule()
    def restart(self):
        self.finish()
        self.audit_calls()
        shown = self.shown()
        self.wait(self.project.close())
        self.open(self.disk.crash())
        assert self.shown() == shown

    # Files going out

    @rule()
    def export(self):
        if self.desk.keeps_files:
            self.finish()
        before = self.desk.files.get(self.output)
        self.wait(self.desk.export(self.project))
        self.audit_file(before)

    @rule()
    def prune(self):
        self.export()
        self.wait(self.desk.export(self.project, prune=True))
        kept = {key: text for key, text in self.handed_over.items() if key in self.source}
        self.handed_over = self.kind.texts(self.desk.files.get(self.output, ""))
        assert self.handed_over == kept, "pruning takes just what the source lacks"

    @precondition(lambda self: self.desk.keeps_files)
    @rule(writes=st.integers(1, 3))
    def crash_while_writing(self, writes):
        self.finish()
        before = self.desk.files.get(self.output)
        self.desk.writes_before_crash = writes
        with suppress(Crash):
            self.wait(self.desk.export(self.project))
        self.desk.writes_before_crash = None
        # The first write is the lock's, which announces the new texts.
        if writes > 1 or self.desk.files.get(self.output) != before:
            self.audit_file(before)
        self.crash(answer=False, ticks=0)

    @precondition(lambda self: LOCK in self.desk.files)
    @rule()
    def clone_afresh(self):
        """The files and the lock alone say whose each text is."""
        self.export()
        self.audit_calls()
        written = {k: s for k, s in self.shown().items() if s[0] == self.handed_over.get(k)}
        self.open(SharedDisk())
        self.set_up()
        self.save_source()
        shown = self.shown()
        assert {key: shown.get(key) for key in written} == written
        self.paid, self.excluded, self.removed = [], set(), []
        self.persons, self.machines_in_file, self.locks = {}, {}, []
        for key, (text, by_person) in shown.items():
            if by_person:
                self.persons[key] = Written(text, "")

    def audit_file(self, before):
        content = self.desk.files.get(self.output, "")
        old, new = self.handed_over, self.kind.texts(content)
        for key, source in self.source.items():
            if key in new and new[key] not in old.values():
                assert is_sound(source, new[key]), "a broken translation is written"
            person = self.persons.get(key)
            if person and person.source == source and is_sound(source, person.text):
                assert new.get(key) == person.text, "a person's text is not written"
            elif person and old.get(key) == person.text:
                assert new.get(key) == person.text, "a person's text has left the file"
        if before and (self.desk.keeps_files or self.kind.remark in before):
            kept = is_subsequence(self.kind.skeleton(before), self.kind.skeleton(content))
            assert kept, f"more than the text changed:\n{before}\n{content}"
        elif new.keys() == self.source.keys():
            template = self.kind.source(self.source)
            kept = is_subsequence(self.kind.skeleton(template), self.kind.skeleton(content))
            assert kept, f"more than the text changed:\n{template}\n{content}"
        for key, (text, by_person) in self.shown().items():
            if new.get(key) == text and not by_person:
                self.machines_in_file.setdefault(key, []).append(text)
        self.locks += filter(None, [self.desk.files.get(LOCK)])
        self.handed_over = new
        self.ever_in_file |= set(new.values())

    # After every step

    @invariant()
    def audit_calls(self):
        for host, call in self.line.calls:
            for text in call.texts:
                assert (host, call.model, text) in self.may_send, "it was not to be sent there"
                is_paid = any(model == call.model and text in texts for model, texts in self.paid)
                assert not is_paid, f"paid for twice: {text}"
            if call.outcome in ("ok", "reorder"):
                self.paid.append((call.model, call.texts))
        self.line.calls.clear()

    @invariant()
    def audit_rows(self):
        found = self.rows()
        shown = self.shown(found)
        assert {key: spelled(row.block.source) for key, row in found.items()} == self.source
        for key, source in self.source.items():
            text, by_person = shown.get(key, (None, False))
            if key in self.persons:
                assert (text, by_person) == (self.persons[key].text, True), "a person's is lost"
            elif by_person:
                assert text in {w.text for w in self.ever_written}, "taken for a person's"
            elif text and found[key].target.source == found[key].block.hash:
                is_right = text in (by_machine(source, model) for model in HOSTS)
                assert is_right or self.is_recycled(text, source), "a wrong text is saved"
