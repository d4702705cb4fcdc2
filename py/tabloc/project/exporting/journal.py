"""The journal as a file: a table for a spreadsheet, or its records as they are."""

import csv
import io
import json
from collections.abc import Iterator
from datetime import UTC, datetime

from tabloc.formats.csv.formulas import guarded
from tabloc.pace import breathe
from tabloc.project.project import Project
from tabloc.store.calls import ProviderCall, calls_after, exchanges, open_calls
from tabloc.store.database import Database

_CALLS_AT_ONCE = 200
_RECORDS_AT_ONCE = 500
_USAGE = ("input_tokens", "output_tokens", "characters", "cost_usd")
_COLUMNS = (
    *("request", "call", "time", "provider", "model", "source_language", "target_language"),
    *("text", "context", "result", "review", "outcome", "cause", *_USAGE),
)


async def journal_as_csv(project: Project) -> bytes:
    """A row for each request. A call's usage is on its first row alone, so columns can be added."""
    text = io.StringIO()
    # All quoted, so that a spreadsheet that splits on semicolons finds no formula either.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(_COLUMNS)
    async with project.reading():
        for call in _every_call(project.database):
            writer.writerows(_rows(project.database, call))
            await breathe()
    return text.getvalue().encode("utf-8-sig")


def _every_call(database: Database) -> Iterator[ProviderCall]:
    last = 0
    while calls := calls_after(database, last, _CALLS_AT_ONCE):
        yield from calls
        last = calls[-1].number
    yield from reversed(open_calls(database))


def _rows(database: Database, call: ProviderCall) -> Iterator[list[object]]:
    outcome, channel = call.outcome, call.channel
    when = datetime.fromtimestamp(call.time, UTC).isoformat() if outcome else ""
    shared = (call.first, when, channel.provider, guarded(call.model, ""), *channel[1:3])
    blank: list[object] = [""] * len(_USAGE)
    usage = blank
    if outcome:
        usage = [*outcome[2:5], "unknown" if outcome.cost is None else f"{outcome.cost:.8f}"]
    for one in exchanges(database, call):
        ended, cause = call.ending_of(one)
        texts = (one.text, one.context, one.result or "", one.review or "", ended, cause)
        yield [one.number, *shared, *(guarded(text, "") for text in texts), *usage]
        usage = blank


async def journal_as_json_lines(project: Project) -> bytes:
    lines, last = io.BytesIO(), 0
    async with project.reading():
        while records := project.journal.records(last, _RECORDS_AT_ONCE):
            for number, kind, fields in records:
                line = json.dumps({"number": number, "type": kind, **fields}, ensure_ascii=False)
                lines.write(f"{line}\n".encode())
            last = records[-1].number
            await breathe()
    return lines.getvalue()
