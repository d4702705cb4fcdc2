"""`tabloc status`: its work, and what it prints."""

from collections import Counter

from tabloc.hosts.cli.memos import Memos
from tabloc.hosts.cli.status.survey import survey
from tabloc.hosts.cli.terminal import Exit, print_json, print_table, say
from tabloc.hosts.cli.translate.report import (
    changes_json,
    obsolete_json,
    print_changes,
    print_obsolete,
    print_unpaired,
    unpaired_json,
    warn_of,
)
from tabloc.hosts.cli.working_files import required_root
from tabloc.model.states import UNDONE, Standing
from tabloc.repository.folder import LOCK
from tabloc.repository.reading import Reading
from tabloc.repository.status import RepositoryStatus
from tabloc.tracking.pruning import Prunable

_MOST_LISTED = 20
_ALWAYS_SHOWN = (Standing.MISSING, Standing.STALE, Standing.REVIEW)


async def show_status(frozen: bool, as_json: bool) -> Exit:
    root = required_root()
    memos = Memos(root, "status")

    async def work() -> Exit:
        return _show(*await survey(root, memos), frozen, as_json)

    return await memos.answer(work, lambda: (frozen, as_json, memos.database()))


def _show(
    reading: Reading, found: RepositoryStatus, obsolete: list[Prunable], frozen: bool, as_json: bool
) -> Exit:
    extra = Counter(text.locale for text in obsolete)
    untouched = {one.path: one.problem for one in reading.translations if one.problem}
    for path, problem in untouched.items():
        warn_of(path, problem)
    if as_json:
        print_json(
            {
                "up_to_date": found.is_up_to_date and not reading.errors,
                "locales": [
                    {
                        "locale": locale,
                        **{state: counts[state] for state in Standing},
                        "confirmed": _confirmed(found, locale),
                        "percent": _percent(counts),
                        "not_in_source": extra[locale],
                    }
                    for locale, counts in found.locales.items()
                ],
                **changes_json(reading.changes),
                "out_of_step": found.out_of_step + found.lagging,
                "undone": [text._asdict() for text in found.undone],
                "edited": [text._asdict() for text in found.edited],
                "obsolete": obsolete_json(obsolete),
                "untouched": [{"path": p, "problem": why} for p, why in untouched.items()],
                "unpaired": unpaired_json(reading.translations),
                "errors": [str(error) for error in reading.errors],
            }
        )
    else:
        print_changes(reading.changes)
        _print_table(found, extra)
        print_unpaired(reading.translations)
        print_obsolete(obsolete, "`tabloc translate --prune` would remove")
        if not (found.is_up_to_date and reading.errors):
            _print_verdict(found)
    if reading.errors:
        return Exit.BAD_INPUT
    return Exit.FAILED if frozen and not found.is_up_to_date else Exit.OK


def _percent(counts: Counter[Standing]) -> int | None:
    """Rounded down, so that 100 means all. Nothing is known of a page that is not paired."""
    known = counts.total() - counts[Standing.UNKNOWN]
    if not known:
        return None if counts.total() else 100
    return 100 * (known - sum(counts[standing] for standing in UNDONE)) // known


def _confirmed(found: RepositoryStatus, locale: str) -> int:
    return sum(count for (_, own), count in found.confirmed.items() if own == locale)


def _word(standing: Standing) -> str:
    """The value is the name in `--json`."""
    return "outdated" if standing is Standing.STALE else standing


def _print_table(found: RepositoryStatus, extra: Counter[str]) -> None:
    counts = found.locales.values()
    shown = [s for s in Standing if s in _ALWAYS_SHOWN or any(each[s] for each in counts)]
    rows = (
        [locale, *(f"{each[s]:,}" for s in shown)]
        + ["-" if (percent := _percent(each)) is None else f"{percent}%"]
        + [f"{_confirmed(found, locale):,}"] * any(found.confirmed.values())
        + [f"{extra[locale]:,}"] * bool(extra)
        for locale, each in found.locales.items()
    )
    titles = ["Language", *(_word(standing).title() for standing in shown), "Done"]
    titles += ["Confirmed"] * any(found.confirmed.values())
    print_table(titles + ["Not in source"] * bool(extra), rows)


def _print_verdict(found: RepositoryStatus) -> None:
    reviews = [text for text in found.undone if text.state is Standing.REVIEW]
    others = [text for text in found.undone if text.state is not Standing.REVIEW]
    for text in (reviews + others)[:_MOST_LISTED]:
        say(f"{_word(text.state):<8} {text.path} ({text.locale}): {text.key}")
    if len(found.undone) > _MOST_LISTED:
        say(f"and {len(found.undone) - _MOST_LISTED:,} more; --json lists them all.")
    if found.edited:
        say(f"Edited by hand since the lock was written, and protected: {len(found.edited):,}.")
    refused = sum(text.state is Standing.REFUSED for text in others)
    if len(others) > refused:
        say(f"Missing or outdated: {len(others) - refused:,}. Run `tabloc translate`.")
    if refused:
        say(
            f"A machine's texts that are refused: {refused:,}. `tabloc check` says why, and"
            " `tabloc translate` replaces them."
        )
    if reviews:
        say(
            f"For a person to review: {len(reviews):,}. Edit each in its file, keep it with"
            " `tabloc translate --confirm KEY`, or replace it with `--redo KEY`."
        )
    for path in found.out_of_step:
        say(f"{path} is out of step with its source's lists or keys; `tabloc translate` mends it.")
    for path in found.lagging:
        say(f"{path} is out of step with its source; `tabloc translate` mends it.")
    if found.held_back:
        say(f"Files held back until you decide: {len(found.held_back):,}.")
    if found.unrecorded:
        say(
            f"There is no {LOCK}, so it cannot be known who wrote {found.unrecorded:,} of the"
            " texts, or whether they fit their sources. Restore it from git, or run `tabloc init`"
            " to take them as people's."
        )
    if found.is_up_to_date:
        say("Everything is up to date.")
