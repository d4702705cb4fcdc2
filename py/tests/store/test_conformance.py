"""What every store must do. It also runs inside Pyodide, so it needs no event loop or plug-in."""

import pytest

from tabloc.errors import ReadOnlyError
from tabloc.formats.base import ReadOptions
from tabloc.formats.registry import read_document
from tabloc.model.blocks import RemoveTarget, SetTarget
from tabloc.model.runs import Choice, Code
from tabloc.model.targets import Maker, Origin, Review, Status, Target
from tabloc.store.blocks import Blocks, Skip, StoredBlock
from tabloc.store.database import Database
from tabloc.store.files import FileRecord, Files, Role
from tabloc.store.memory import DocumentStore, MemoryStore
from tabloc.store.overlays import InvalidOverlayError
from tabloc.store.sqlite import SqliteStore
from tabloc.store.storage import ScratchStorage

CATALOG = b"""msgid ""
msgstr "Language: pt_BR\\n"

#. A verb
msgid "Open"
msgstr "Abrir"

#, c-format
msgid "Hello %s"
msgstr ""

msgctxt "state"
msgid "Open"
msgstr ""
"""
PERSON = Origin(Maker.PERSON, "editor")
MACHINE = Origin(Maker.MACHINE, "model", "context")


def document():
    return read_document(CATALOG, ReadOptions("app.po"))


def sqlite_store():
    database = Database(ScratchStorage())
    with pytest.raises(StopIteration):  # Scratch storage never waits, so one step completes it.
        database.activate().send(None)
    record = FileRecord("app.po", Role.SOURCE, "en", "po")
    Files(database).save(record, CATALOG)
    Blocks(database).replace(record.id, [StoredBlock(0, Skip.NO, b) for b in document().blocks])
    return SqliteStore(database)


STORES = {
    "memory": lambda: MemoryStore(document().blocks),
    "sqlite": sqlite_store,
    "document": lambda: DocumentStore(document()),
}


@pytest.fixture(params=STORES)
def store(request):
    return STORES[request.param]()


@pytest.fixture(params=["memory", "sqlite"])
def writable(request):
    return STORES[request.param]()


def first_block(session):
    return next(session.list_blocks())


@pytest.mark.parametrize(
    ("name", "writes", "persists"),
    [("memory", True, False), ("sqlite", True, True), ("document", False, False)],
)
def test_capabilities(name, writes, persists):
    capabilities = STORES[name]().begin().capabilities
    assert (capabilities.writable, capabilities.persistent) == (writes, persists)
    assert capabilities.random_access


def test_blocks_are_listed_whole_and_in_order(store):
    def facts(blocks):
        return [(b.id, b.source, b.name, b.note, b.max_length, b.kind) for b in blocks]

    assert facts(store.begin().list_blocks()) == facts(document().blocks)


def test_blocks_are_found_by_hash(store):
    session = store.begin()
    verb, _, state = session.list_blocks()
    assert session.get_block(verb.hash).id == verb.id
    assert [block.id for block in session.list_blocks(verb.hash)] == [verb.id, state.id]
    assert session.get_block("0" * 16) is None


def test_an_absent_overlay_is_none(store):
    session = store.begin()
    assert session.get_overlay("annotations/x", first_block(session).key) is None
    assert session.get_overlay("targets/de", "no such key") is None
    assert session.list_overlays("annotations/x") == {}


def test_a_document_store_serves_its_targets_and_takes_no_writes():
    session = STORES["document"]().begin()
    block = first_block(session)
    assert session.get_overlay("targets/pt_br", block.key)["text"] == "Abrir"
    for kind in ("targets/de", "annotations/x"):
        with pytest.raises(ReadOnlyError):
            session.put_overlay(kind, block.key, {"text": "x"})
    assert session.write(block, "test", SetTarget("de", Target(("Auf",), MACHINE)))
    assert session.get_targets("de") == {}


@pytest.mark.parametrize(
    "payload", [{"b": [1, None, 2.5], "a": "ü\ud800"}, "text", 0, False, [], b"\x00\xff", b""]
)
@pytest.mark.parametrize("kind", ["annotations/mine", "skeletons/po", "anything"])
def test_a_payload_comes_back_as_written(writable, kind, payload):
    session = writable.begin()
    session.put_overlay(kind, "k", payload)
    assert session.get_overlay(kind, "k") == payload
    session.apply()
    assert writable.begin().list_overlays(kind) == {"k": payload}


@pytest.mark.parametrize(
    "key", ["id", "a.json\x1fid", "a.json\x1fctx\x1fid", "\x1fid", "' OR 1 --"]
)
def test_any_key_is_kept_apart_from_the_others(writable, key):
    session = writable.begin()
    session.put_overlay("kind", key, 1)
    session.put_overlay("kind", "b.json\x1fid", 2)
    session.put_overlay("other", key, 3)
    session.apply()
    assert writable.begin().list_overlays("kind") == {key: 1, "b.json\x1fid": 2}
    assert writable.begin().list_overlays("kind", [key, "absent"]) == {key: 1}


def test_writes_are_private_until_committed_and_gone_after_a_rollback(writable):
    session = writable.begin()
    session.put_overlay("kind", "kept", 1)
    assert writable.begin().get_overlay("kind", "kept") is None
    session.apply()
    session.put_overlay("kind", "dropped", 2)
    session.put_overlay("targets/de", "dropped", {"text": "x"})
    session.rollback()
    session.apply()
    assert writable.begin().list_overlays("kind") == {"kept": 1}
    assert writable.begin().list_overlays("targets/de") == {}


def test_the_last_commit_of_an_overlay_wins_and_others_survive(writable):
    first, second = writable.begin(), writable.begin()
    first.put_overlay("kind", "shared", "first")
    first.put_overlay("kind", "own", 1)
    second.put_overlay("kind", "shared", "second")
    first.apply()
    second.apply()
    assert writable.begin().list_overlays("kind") == {"shared": "second", "own": 1}


def test_a_memory_session_reads_a_snapshot():
    store = MemoryStore()
    reader, writer = store.begin(), store.begin()
    writer.put_overlay("kind", "k", 1)
    writer.apply()
    assert reader.get_overlay("kind", "k") is None


def test_an_overlay_can_be_deleted(writable):
    session = writable.begin()
    session.put_overlay("kind", "k", 1)
    session.apply()
    session.delete_overlay("kind", "k")
    assert session.list_overlays("kind") == {}
    session.apply()
    assert writable.begin().list_overlays("kind") == {}


def test_registered_annotations_are_checked(writable):
    session = writable.begin()
    session.put_overlay("annotations/note", "k", {"text": "fine"})
    for kind, payload in [
        ("annotations/note", {"text": 5}),
        ("annotations/quality.findings", {"findings": [{"check": "x"}]}),
        ("targets/de", {"status": "translated"}),
        ("annotations/mine", {1, 2}),
    ]:
        with pytest.raises(InvalidOverlayError):
            session.put_overlay(kind, "k", payload)


def test_a_target_keeps_every_field_under_its_canonical_locale(writable):
    count = Code("placeholder", "printf", "%d", "n")
    runs = (Choice("plural", "", (("one", ("\x01um",)), ("other", (count, " a"))), "", "integer"),)
    target = Target(runs, MACHINE, "hash", Status.TRANSLATED, "p", "config", Review.ECHO, ("b",))
    session = writable.begin()
    block = first_block(session)
    session.write(block, "test", SetTarget("pt_br", target))
    session.apply()
    session = writable.begin()
    assert session.get_targets("PT-br") == {block.key: target}
    payload = session.get_overlay("targets/pt-BR", block.key)
    assert payload.keys() >= {"runs", "text", "status", "provider", "config", "source", "origin"}
    session.put_overlay("targets/fr_ca", block.key, payload)
    assert session.get_targets("fr-CA") == {block.key: target}


def test_a_machine_loses_to_a_person_who_commits_first(writable):
    machine, person = writable.begin(), writable.begin()
    machine.write(first_block(machine), "t", SetTarget("de", Target(("Maschine",), MACHINE)))
    person.write(first_block(person), "t", SetTarget("de", Target(("Mensch",), PERSON)))
    person.apply()
    machine.apply()
    machine.write(first_block(machine), "t", RemoveTarget("de", MACHINE))
    machine.put_overlay("targets/de", first_block(machine).key, {"text": "Maschine"})
    machine.apply()
    assert [t.runs for t in writable.begin().get_targets("de").values()] == [("Mensch",)]


def test_pseudo_never_replaces_a_real_target_and_a_person_may_remove_one(writable):
    session = writable.begin()
    for target in (Target(("echt",), MACHINE), Target(("Öpéñ",), Origin(Maker.PSEUDO))):
        session.write(first_block(session), "t", SetTarget("de", target))
        session.apply()
    assert [t.runs for t in session.get_targets("de").values()] == [("echt",)]
    session.write(first_block(session), "t", RemoveTarget("de", PERSON))
    session.apply()
    assert writable.begin().get_targets("de") == {}
