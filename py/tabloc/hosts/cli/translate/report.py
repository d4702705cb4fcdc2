"""What `tabloc translate` prints: the plan of a dry run, or the result of a real one."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from textwrap import shorten

from tabloc.checks.characters import visible
from tabloc.hosts.cli.terminal import complain, print_json, print_table, say, warn
from tabloc.model.blocks import PLACE, Block
from tabloc.model.runs import plain_text, spelled
from tabloc.model.states import Need
from tabloc.model.targets import Status
from tabloc.project.exporting.files import Export
from tabloc.project.importing.translations import unrecorded
from tabloc.project.runs.planning import LocalePlan, Plan, request_preview
from tabloc.project.runs.progress import Progress
from tabloc.providers.base import Provider
from tabloc.providers.hosts import receiving_host
from tabloc.repository.folder import LOCK
from tabloc.repository.reading import Reading
from tabloc.repository.settling import NamedText
from tabloc.repository.writing import Update
from tabloc.tracking.changes import TextChanges
from tabloc.tracking.keyless import NOT_OURS
from tabloc.tracking.pruning import Prunable, prunable
from tabloc.tracking.texts import TranslationFile
from tabloc.ui.core.words import counted, estimated_money, hints_note, known_sum, small_money

_MOST_LISTED = 20
_LONGEST_LINE = 160


@dataclass
class Account:
    """What reading the files came to."""

    reading: Reading
    translations: list[TranslationFile]
    """Those that the job is about."""
    redo: Sequence[NamedText]
    prune: bool
    replaced: Sequence[str]
    """The paths of the pages that are to be written afresh."""
    known: Mapping[str, list[Prunable]]
    """By path, what a memo knows to be obsolete."""

    @property
    def changes(self) -> TextChanges | None:
        return None if self.reading.lock is None else self.reading.changes

    @cached_property
    def obsolete(self) -> list[Prunable]:
        found = prunable([one for one in self.translations if one.path not in self.known])
        found += (text for texts in self.known.values() for text in texts)
        return self.reading.in_order(found, lambda text: text.path)

    @cached_property
    def unrecorded(self) -> Counter[str]:
        """By path, the texts that would pass for done, though no ledger says anything of them."""
        counts: Counter[str] = Counter()
        for one in self.translations if self.reading.contents.get(LOCK) is None else ():
            if not one.entries:
                texts = (t for t in unrecorded(one) if not one.source.stored[t.entry.key].skip)
                counts[one.path] += sum(Status.PARTIAL not in t.entry.flags for t in texts)
        redone = Counter(text.path for text in self.redo)
        return counts - redone

    @property
    def unpaired(self) -> list[TranslationFile]:
        return [one for one in self.translations if one.path not in self.replaced]

    def to_json(self) -> dict[str, object]:
        return {
            "unknown": self.unrecorded.total(),
            "pruned" if self.prune else "obsolete": obsolete_json(self.obsolete),
            "redo": [_redo_json(text) for text in self.redo],
            "replaced": self.replaced,
            "unpaired": unpaired_json(self.unpaired),
            "errors": [str(error) for error in self.reading.errors],
            **changes_json(self.changes),
        }


def _redo_json(text: NamedText) -> dict[str, object]:
    was = {"text": spelled(text.target.runs), "by_person": text.target.by_person}
    return {"path": text.path, "locale": text.locale, "key": text.key, **was}


def obsolete_json(obsolete: Sequence[Prunable]) -> list[dict[str, object]]:
    return [text._asdict() for text in obsolete]


def _print_some(lines: Sequence[str]) -> None:
    for line in lines[:_MOST_LISTED]:
        say(f"  {shorten(line, _LONGEST_LINE, placeholder='…')}")
    if len(lines) > _MOST_LISTED:
        say(f"  and {len(lines) - _MOST_LISTED:,} more; --json lists them all.")


def print_obsolete(obsolete: Sequence[Prunable], fate: str, *, with_list: bool = True) -> None:
    theirs = [f"{text.path}: {text.key} = {text.text}" for text in obsolete if text.by_person]
    if obsolete:
        say(
            f"{fate} {counted(len(obsolete), 'text')} that the source no longer has,"
            f" {len(theirs):,} of them written by people{':' if theirs and with_list else '.'}"
        )
        _print_some(theirs if with_list else ())


def unpaired_json(translations: Sequence[TranslationFile]) -> list[dict[str, str]]:
    return [{"path": one.path, "cause": one.mismatch} for one in translations if one.mismatch]


def print_unpaired(translations: Sequence[TranslationFile]) -> None:
    if lines := [f"{one.path}: {one.mismatch}" for one in translations if one.mismatch]:
        say(f"Left untouched, as Tabloc cannot pair the texts of {counted(len(lines), 'page')}:")
        _print_some(lines)
        say("Align each in the app, or replace it with `tabloc translate --redo PATH`.")


def warn_of(path: str, problem: str) -> None:
    """Pages that are merely not paired are listed together instead."""
    if problem not in ("", NOT_OURS):
        warn(f"{path}: {problem}")


def _print_account(account: Account, *, is_done: bool) -> None:
    print_unpaired(account.unpaired)
    if account.replaced:
        say(f"To replace as a whole: {counted(len(account.replaced), 'page')}:")
        _print_some(account.replaced)
    for path, count in account.unrecorded.items():
        warn(
            f"{path}: nothing records who wrote {count:,} of its texts, so it cannot be known"
            " whether they fit their sources. They are kept as a person's."
        )
    print_changes(account.changes)
    if not account.prune:
        print_obsolete(account.obsolete, "--prune would remove", with_list=False)
    else:
        print_obsolete(account.obsolete, "Pruned" if is_done else "Pruning removes")
    if account.redo:
        theirs = [text for text in account.redo if text.target.by_person]
        say(
            f"To redo: {counted(len(account.redo), 'text')}, {len(theirs):,} of them written by"
            f" people{':' if theirs else '.'}"
        )
        _print_some([f"{t.path}: {t.key} = {spelled(t.target.runs)}" for t in theirs])


def changes_json(changes: TextChanges | None) -> dict[str, object]:
    if changes is None:
        return {}
    kinds = changes.kinds().items()
    return {"changes": {kind: [text._asdict() for text in texts] for kind, texts in kinds}}


def print_changes(changes: TextChanges | None) -> None:
    if changes and changes.summary:
        say(f"Source texts: {changes.summary}.")


def _plan_line(plan: LocalePlan) -> dict[str, object]:
    return {
        "locale": plan.locale,
        "provider": plan.provider.id,
        "model": plan.provider.settings.model,
        "host": receiving_host(plan.provider),
        "price": plan.price._asdict() if plan.price else None,
        "done": plan.done,
        "for_review": plan.for_review,
        "saved": plan.saved,
        "from_memory": plan.recycled,
        "known_sentences": plan.known_sentences,
        "missing": plan.needs[Need.MISSING],
        "changed_source": plan.needs[Need.SOURCE_CHANGED],
        "changed_recipe": plan.needs[Need.RECIPE_CHANGED],
        "refused": plan.needs[Need.REFUSED],
        "asked_again": plan.needs[Need.ASKED_AGAIN],
        "input_tokens": plan.usage.input_tokens,
        "output_tokens": plan.usage.output_tokens,
        "characters": plan.usage.characters,
        "cost": plan.cost,
    }


def print_plan(plan: Plan, files: Account, *, as_json: bool, with_requests: bool) -> None:
    host = receiving_host(plan.provider)
    shown = plan.locales if with_requests else []
    requests = [request_preview(line.provider, batch) for line in shown for batch in line.batches]
    for path, problem in {one.path: one.problem for one in files.translations}.items():
        if path not in files.replaced:
            warn_of(path, problem)
    if as_json:
        summary = {
            "provider": plan.provider.id,
            "model": plan.provider.settings.model,
            "host": host,
            "locales": [_plan_line(line) for line in plan.locales],
            "to_send": plan.to_send,
            "hints": plan.has_hints,
            "examples": plan.examples,
            "cost": plan.cost,
            "price": plan.price._asdict() if plan.price else None,
            "outputs": list(dict.fromkeys(one.path for one in files.translations)),
            **files.to_json(),
        }
        print_json(summary | ({"requests": requests} if with_requests else {}))
        return
    for request in requests:
        say(request)
    _print_account(files, is_done=False)
    _print_table(plan, files)
    if plan.is_mixed:
        _print_providers(plan)
    else:
        say(f"{counted(plan.to_send, 'text')} to translate {_place(plan.provider)}.")
    if plan.known_note:
        say(plan.known_note)
    if plan.has_hints:
        say(f"{hints_note(plan.examples)} --no-hints leaves them out.")
    if plan.is_mixed and plan.cost is None:
        say("Price: unknown. Give it with --price, or for a language as price in [locale.X].")
    elif plan.cost is None:
        say("Price: unknown. Give it with --price.")
    elif not plan.is_mixed and plan.price and plan.price.source == "list":
        say(f"Price: {estimated_money(plan.cost)}, at list prices of {plan.price.date}.")
    else:
        say(f"Price: {estimated_money(plan.cost)}.")


def _place(provider: Provider) -> str:
    host = receiving_host(provider)
    return f"at {host}" if host else "on this device"


def _print_providers(plan: Plan) -> None:
    for line in plan.locales:
        name = " ".join(filter(None, (line.provider.id, line.provider.settings.model)))
        texts = counted(line.needs.total(), "text")
        say(f"{line.locale}: {texts} to translate {_place(line.provider)}, with {name}.")


def _print_table(plan: Plan, files: Account) -> None:
    by_tokens = any(line.usage.input_tokens for line in plan.locales)
    is_done = not (files.unrecorded or any(line.for_review for line in plan.locales))
    causes = [Need.MISSING, Need.SOURCE_CHANGED, Need.RECIPE_CHANGED]
    headings = [
        "Done" if is_done else "Kept",
        "Saved",
        "From\nmemory",
        "Missing",
        "Changed\nsource",
        "Changed\nsettings",
    ]
    if plan.needing(Need.REFUSED):
        causes.append(Need.REFUSED)
        headings.append("Refused")
    if files.redo:
        causes.append(Need.ASKED_AGAIN)
        headings.append("Redo")
    by_both = by_tokens and any(line.usage.characters for line in plan.locales)
    unit = "Tokens or\ncharacters" if by_both else "Tokens" if by_tokens else "Characters"
    headings += [unit, "Price"]
    rows = []
    for line in plan.locales:
        size = sum(line.usage[:2]) or line.usage.characters
        numbers = (line.done, line.saved, line.recycled, *(line.needs[c] for c in causes), size)
        rows.append((line.locale, *(f"{number:,}" for number in numbers), small_money(line.cost)))
    columns = list(zip(["Language", *headings], *rows, strict=True))
    if Need.REFUSED in causes:  # One more column would not fit in 80 characters.
        columns = [column for column in columns if set(column[1:]) != {"0"}]
    titles, *cells = zip(*columns, strict=True)
    print_table(titles, cells)


def print_result(
    progress: Progress,
    update: Update,
    written: Sequence[tuple[Export, bool]],
    files: Account,
    *,
    as_json: bool,
) -> None:
    """`written` has each export, and whether its file changed."""
    if files.prune:
        paths = {export.path for export, changed in written if changed}
        files.obsolete[:] = [text for text in files.obsolete if text.path in paths]
    tally, sent = progress.tally, progress.sent
    for export, _ in written:
        for notice in (*export.notices, export.problem):
            warn_of(export.path, notice)
    for failed in tally.failed[:_MOST_LISTED]:
        complain(f"{failed.path}: {failed.id} ({failed.locale}): {failed.cause}")
        if failed.answer:
            warn(f"  Refused answer: {_one_line(failed.answer)}")
    if len(tally.failed) > _MOST_LISTED:
        complain(f"and {len(tally.failed) - _MOST_LISTED} more; --json lists them all.")
    if any(failed.can_accept for failed in tally.failed):
        warn("The next run asks again. To keep a refused answer, run with --accept KEY.")
    for remark in progress.remarks:
        warn(str(remark))
    if progress.halted:
        complain(str(progress.halted))

    if as_json:
        print_json(
            {
                "translated": tally.translated.total(),
                "reused": tally.reused.total(),
                "from_memory": tally.recycled.total(),
                "kept": tally.kept.total(),
                "for_review": tally.for_review.total(),
                "adopted": files.reading.adopted,
                "warned": tally.warned,
                "overflowing": [_overflow_json(*each) for each in tally.overflowing],
                "unsent": tally.unsent.total(),
                "failed": [failed._asdict() for failed in tally.failed],
                "calls": sent.calls,
                "unpriced_calls": sent.unpriced,
                "cost": sent.known_cost,
                "stopped": str(progress.halted) if progress.halted else None,
                "files": [_file_line(export, changed) for export, changed in written],
                **files.to_json(),
            }
        )
        return
    _print_account(files, is_done=True)
    for export, changed in written:
        rest = f" ({export.summary})" if export.summary and not export.problem else ""
        if changed or rest or files.changes is None:
            say(f"{'Wrote' if changed else 'No change to'} {export.path}{rest}")
    for path in update.others_written:
        say(f"Wrote {path}")
    _print_overflowing(tally.overflowing)
    for_review = max(tally.for_review.total() - files.unrecorded.total(), 0)
    numbers = {
        "translated": tally.translated.total(),
        "from saved results": tally.reused.total(),
        "from memory": tally.recycled.total(),
        "already done": max(tally.kept.total() - files.unrecorded.total() - for_review, 0),
        "for a person to review": for_review,
        "kept as found": files.unrecorded.total(),
        "with warnings (see `tabloc check`)": tally.warned,
        "failed": len(tally.failed),
        "left for the next run": tally.unsent.total(),
    }
    facts = ", ".join(f"{count:,} {name}" for name, count in numbers.items() if count)
    say(f"{facts or 'Nothing to translate'}. {cost_line(progress)}")
    if any(export.counts.figures for export, _ in written):
        say("--figures respells figures and dates, and --figures-as those in doubt.")


def _overflow_json(locale: str, block: Block, message: str) -> dict[str, object]:
    place = block.properties.get(PLACE)
    return {"path": block.path, "locale": locale, "id": block.id, "place": place, "cause": message}


def _print_overflowing(texts: Sequence[tuple[str, Block, str]]) -> None:
    if texts:
        say(f"Likely to overflow: {counted(len(texts), 'text')}. Shorten each, or enlarge its box:")
        _print_some(
            [
                f"{b.path} ({locale}), {b.properties.get(PLACE)}: {plain_text(b.source)}"
                for locale, b, _ in texts
            ]
        )


def cost_line(progress: Progress) -> str:
    return f"Cost: {known_sum(progress.sent.cost, progress.sent.unpriced)}."


def _one_line(answer: str) -> str:
    line = " ".join(visible(answer).split())
    return line if len(line) <= 200 else f"{line[:200]}…"


def _file_line(export: Export, changed: bool) -> dict[str, object]:
    return {
        "path": export.path,
        "source": export.source.path,
        "locales": export.locales,
        "changed": changed,
        **asdict(export.counts),
        "notices": export.notices,
        "problem": export.problem or None,
    }
