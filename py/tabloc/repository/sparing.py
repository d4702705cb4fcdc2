"""Using a memo while a repository is read, and making the next one."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from tabloc.project.project import Project
from tabloc.repository.folder import LOCK
from tabloc.repository.lock import read_lock
from tabloc.repository.memo import (
    FileNote,
    FileStamps,
    Memo,
    SourceEdit,
    block_digests,
    is_settled,
    stands_apart,
)
from tabloc.repository.watching import digest, digest_of
from tabloc.repository.witnesses import restore_witnesses, witnesses_of
from tabloc.tracking.texts import TranslationFile

if TYPE_CHECKING:
    from tabloc.repository.reading import Reading


def spare(
    reading: "Reading",
    memo: Memo,
    common: str,
    current: Mapping[str, bytes],
    settings: Mapping[str, dict[str, str]],
) -> None:
    """Settles which files are `left`. `common` is a digest of what governs every source."""
    files = reading.files
    paths = [path for file in files for path in {file.path, *file.targets.values()}]
    if len(set(paths)) == len(paths):  # Otherwise one source's file is another's too.
        reading.bases = {f.path: digest_of(common, f, settings[f.path]) for f in files}
        reading.digests = {file.path: digest(current.get(file.path)) for file in files}
        reading.recalled, reading.left = memo, memo.holding(_stamps(reading))


def note_resting(reading: "Reading", planned: Sequence[TranslationFile]) -> None:
    """In the files that are as they were noted, whatever has become of their sources."""
    memo = reading.recalled
    stamps = _stamps(reading).own if memo.blocks else {}
    for one in planned:
        note, path = memo.notes.get(one.path), one.source.record.path
        if note and note.awake is not None and note.own_stamp == stamps.get(one.path):
            if path not in reading.edits:
                reading.edits[path] = SourceEdit.of(one.source, memo.blocks[path])
            one.resting = reading.edits[path].same.difference(note.awake)


def doubted_files(project: Project, reading: "Reading", memo: Memo, *, is_new: bool) -> set[str]:
    """The files to read after all, as their checks relied on another language's changed text."""
    if not (reading.left and memo.witnesses):
        return set()
    if is_new:
        restore_witnesses(project, memo.witnesses, reading.spared)
    now = witnesses_of(project, memo.witnesses)
    changed = {key for key, targets in memo.witnesses.items() if now[key] != targets}
    doubted = {path for path, note in reading.left.items() if not changed.isdisjoint(note.asked)}
    if doubted:
        was_left = reading.left
        reading.left = Memo(was_left).holding(_stamps(reading), but=doubted)
        doubted = was_left.keys() - reading.left
        more = read_lock(reading.contents[LOCK], lambda place: place[0] in doubted)
        reading.lock = {**(reading.lock or {}), **more}
    return doubted


def settled(reading: "Reading") -> dict[str, list[TranslationFile]]:
    """The files that were read, with nothing to remark, and that a memo may spare."""
    groups: dict[str, list[TranslationFile]] = {}
    for translation in reading.translations if reading.bases else ():
        groups.setdefault(translation.path, []).append(translation)
    remarked = {notice.partition(": ")[0] for notice in reading.notices}
    return {
        path: own
        for path, own in groups.items()
        if {translation.locale for translation in own} == set(reading.outputs[path].locales)
        if path not in remarked and ": " not in path and all(map(is_settled, own))
    }


def _stamps(reading: "Reading", written: Mapping[str, bytes] | None = None) -> FileStamps:
    contents = {**reading.contents, **(written or {})}
    digests = {
        path: digest_of(reading.bases[source], digest(contents.get(path)))
        for path, (source, locales) in reading.outputs.items()
        if source in reading.bases and reading.unsparable.isdisjoint(locales)
    }
    return FileStamps(reading.outputs, digests, reading.digests, contents[LOCK])


def memo_of(
    reading: "Reading",
    project: Project,
    found: Mapping[str, Any],
    written: Mapping[str, bytes] | None = None,
    awake: Mapping[str, list[str]] | None = None,
) -> Memo:
    """With what was `found` in files that are `settled`. Use inside `Project.reading`.

    `written` are the files that a run has saved since, having brought the lock up to date.
    """
    notes, stamps = dict(reading.left), _stamps(reading, written)
    for path, own in settled(reading).items() if found else ():
        if path in found:
            source, locales = reading.outputs[path]
            notes[path] = FileNote(
                "",
                all(stands_apart(one, is_recorded=written is not None) for one in own),
                {c: reading.advice[path, c] for c in locales if (path, c) in reading.advice},
                sorted({k for c in locales for k in project.witnessed.get((source, c), ())}),
                found[path],
                awake=(awake or {}).get(path),
            )
    stamped = {
        path: note._replace(stamp=stamp, own_stamp=stamps.own[path])
        for path, note in notes.items()
        if (stamp := stamps.of(path, is_apart=note.is_apart))
    }
    asked = set[str]().union(*project.witnessed.values(), *(n.asked for n in notes.values()))
    noted = {reading.outputs[path].source for path in awake or ()}
    blocks = {path: own for path, own in reading.recalled.blocks.items() if path in reading.bases}
    blocks |= {s.record.path: block_digests(s) for s in reading.sources if s.record.path in noted}
    return Memo(stamped, project.linked_keys, witnesses_of(project, asked), blocks)
