"""`tabloc status`: its work, and what it prints."""

from tabloc.errors import TablocError
from tabloc.hosts.cli.repository import opened
from tabloc.hosts.cli.terminal import Exit, print_json, print_table, say, warn
from tabloc.hosts.cli.translate.report import changes_json, print_changes
from tabloc.repository.status import UNDONE, RepositoryStatus, Standing, status_of

_MOST_LISTED = 20


async def show_status(frozen: bool, as_json: bool) -> Exit:
    async with opened(stateless=True, checks=False) as repository:
        reading = repository.reading
    if not reading.config.locales:
        raise TablocError("tabloc.toml names no target language. Run `tabloc init --to de,fr`.")
    found = status_of(reading)
    untouched = {one.path: one.problem for one in reading.translations if one.problem}
    for path, problem in untouched.items():
        warn(f"{path}: {problem}")
    if as_json:
        print_json(
            {
                "up_to_date": not (found.undone or reading.errors),
                "locales": [
                    {"locale": locale, **{state: counts[state] for state in Standing}}
                    for locale, counts in found.locales.items()
                ],
                **changes_json(reading.changes),
                "undone": [text._asdict() for text in found.undone],
                "edited": [text._asdict() for text in found.edited],
                "untouched": [{"path": p, "problem": why} for p, why in untouched.items()],
                "errors": [str(error) for error in reading.errors],
            }
        )
    else:
        print_changes(reading.changes)
        _print_table(found)
        if found.undone or not reading.errors:
            _print_verdict(found)
    if reading.errors:
        return Exit.BAD_INPUT
    return Exit.FAILED if frozen and found.undone else Exit.OK


def _print_table(found: RepositoryStatus) -> None:
    counts = found.locales.values()
    shown = [s for s in Standing if s in UNDONE or any(each[s] for each in counts)]
    rows = ((locale, *(f"{each[s]:,}" for s in shown)) for locale, each in found.locales.items())
    print_table(["Language", *(standing.title() for standing in shown)], rows)


def _print_verdict(found: RepositoryStatus) -> None:
    reviews = [text for text in found.undone if text.state is Standing.REVIEW]
    others = [text for text in found.undone if text.state is not Standing.REVIEW]
    for text in (reviews + others)[:_MOST_LISTED]:
        say(f"{text.state:<8} {text.path} ({text.locale}): {text.key}")
    if len(found.undone) > _MOST_LISTED:
        say(f"and {len(found.undone) - _MOST_LISTED:,} more; --json lists them all.")
    if found.edited:
        say(f"Edited by hand since the lock was written, and protected: {len(found.edited):,}.")
    if others:
        say(f"Missing or stale: {len(others):,}. Run `tabloc translate`.")
    if reviews:
        say(
            f"For a person to review: {len(reviews):,}. Edit each in its file, or keep it as it is"
            " with `tabloc translate --confirm KEY`."
        )
    if not found.undone:
        say("Everything is up to date.")
