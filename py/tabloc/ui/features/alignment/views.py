"""The alignment screen's views. Its shortcuts are in static/js/pairs.js."""

from collections.abc import Sequence

import htpy as h

from tabloc.alignment.aligning import Alignment
from tabloc.alignment.sheet import AlignedRow
from tabloc.model.blocks import Block
from tabloc.model.locales import locale_name
from tabloc.store.files import FileRecord
from tabloc.ui.components import badge, button, checkbox, dialog, empty_state, table
from tabloc.ui.components.runs import runs_view
from tabloc.ui.core.words import counted

PAGE_LINES = 100
_MOST_LEFT_OVER_SHOWN = 200
# The key is spelled as `aria-keyshortcuts` has it, which is where the script looks it up.
_CORRECTIONS = (
    ("accept", "Accept", "Enter", "This pair is right; go to the next that needs a look"),
    ("up", "Move up", "Shift+ArrowUp", "Move the translations up, from here to the next gap"),
    ("down", "Move down", "Shift+ArrowDown", "Move them down, from here to the next gap"),
    ("join", "Join", "J", "Add this translation to the one above"),
    ("split", "Split", "S", "Give the last sentence to the source below"),
    ("unpair", "Unpair", "U", "These two do not belong together"),
)
_KEY_NAMES = {"Shift+ArrowUp": "⇧↑", "Shift+ArrowDown": "⇧↓", "Enter": "↵"}


def _tool(
    label: str, action: str, key: str, meaning: str, how: str = "", *, disabled: bool = False
) -> h.Element:
    tool = button(
        label,
        f"aligning.{action}",
        {"how": how},
        kind="small",
        title=meaning,
        aria_keyshortcuts=key,
        disabled=disabled,
    )
    return tool[label, h.kbd(aria_hidden="true")[_KEY_NAMES.get(key, key)]]


def sheet(alignment: Alignment, at: int, *, can_undo: bool) -> h.Element:
    lines, record = alignment.lines, alignment.record
    first = at - at % PAGE_LINES
    shown = range(first, min(first + PAGE_LINES, len(lines)))
    facts = (
        counted(sum(line.is_pair for line in lines), "pair"),
        f"{sum(line.doubtful for line in lines):,} in doubt",
        f"{sum(not line.pieces for line in lines):,} untranslated",
        f"{sum(line.source is None for line in lines):,} left over",
    )
    return h.div(".screen.aligning")[
        h.div(".screen-head")[
            h.div[
                h.h2["Align ", h.bdi[record.path]],
                h.p(".hint", role="status")[" · ".join(facts)],
            ],
            h.div(".actions")[
                button("Start again", "aligning.start_again", title="Back to the proposed pairs"),
                button("Close", "aligning.close", title="Your corrections are kept"),
                button("Confirm pairs…", "aligning.ask_to_confirm", kind="primary"),
            ],
        ],
        h.div(".actions", id="pair-tools", role="group", aria_label="Correct the chosen line")[
            (_tool(label, "correct", key, hint, how) for how, label, key, hint in _CORRECTIONS),
            _tool("Next in doubt", "next_doubt", "N", "Go to the next line that needs a look"),
            _tool("Undo", "undo", "Z", "Undo the last correction", disabled=not can_undo),
        ],
        h.div(".pairs")[
            h.div(".pair.pair-head", aria_hidden="true")[
                h.div[locale_name(alignment.source_locale)], h.div[locale_name(record.locale)]
            ],
            h.tl_pairs(
                id="pairs",
                role="listbox",
                tabindex=0,
                aria_label="Pairs",
                aria_activedescendant=f"pair-{at}" if lines else None,
            )[(_line(alignment, number, is_current=number == at) for number in shown)],
        ],
        len(lines) > PAGE_LINES and _pager(shown, len(lines)),
    ]


def _pager(shown: range, total: int) -> h.Element:
    def turn(label: str, line: int) -> h.Element:
        is_beyond = not 0 <= line < total
        return button(label, "aligning.move", {"line": line}, kind="small", disabled=is_beyond)

    return h.div(".actions")[
        turn("Previous", shown.start - PAGE_LINES),
        h.span(".hint")[f"Lines {shown.start + 1:,}–{shown.stop:,} of {total:,}"],
        turn("Next", shown.stop),
    ]


def _line(alignment: Alignment, number: int, *, is_current: bool) -> h.Element:
    line = alignment.lines[number]
    source = None if line.source is None else alignment.source[line.source]
    theirs = alignment.theirs[line.pieces[0].place] if line.pieces else None
    flaw = alignment.flaw(line)
    return h.div(
        ".pair",
        id=f"pair-{number}",
        role="option",
        aria_selected=str(is_current).lower(),
        data_line=number,
    )[
        h.div(".pair-source")[
            [_time(source), runs_view(source.source, alignment.source_locale)] if source else None
        ],
        h.div(".pair-target")[
            [_time(theirs), runs_view(line.runs, alignment.record.locale)] if theirs else None,
            flaw and h.p(".warning-text")[flaw],
        ],
        h.div(".pair-state")[_state(line)],
    ]


def _time(block: Block) -> h.Node:
    if "start" not in block.properties:
        return None
    minutes, seconds = divmod(int(float(block.properties["start"])), 60)
    return h.span(".hint")[f"{minutes}:{seconds:02}"]


def _state(line: AlignedRow) -> h.Node:
    if line.source is None:
        return badge("Left over", "info")
    if not line.pieces:
        return badge("Untranslated", "outline")
    return badge("In doubt", "warning") if line.doubtful else badge("Paired", "success")


def confirmation(alignment: Alignment, flawed: int) -> h.Element:
    lines = alignment.lines
    pairs, doubtful = sum(line.is_pair for line in lines), sum(line.doubtful for line in lines)
    left_over = len(alignment.unpaired)
    facts = (
        (doubtful, f"In doubt, so kept as drafts: {counted(doubtful, 'pair')}."),
        (flawed, f"With other tags than the source, so kept as drafts: {counted(flawed, 'pair')}."),
        (left_over, f"Left over, so not in later downloads: {counted(left_over, 'text')}."),
    )
    body = [
        h.p[
            f"The project takes in {counted(pairs, 'pair')} as a person's work. From now on ",
            h.strong[h.bdi[alignment.record.path]],
            " is written in its source's layout, with that file's code and timings.",
        ],
        h.ul(".pair-facts")[(h.li[said] for count, said in facts if count)],
        checkbox("trust", "I have read the pairs in doubt, and they are right")
        if doubtful
        else None,
        h.p(".hint")["The file as it is now stays available under “Align translations”."],
    ]
    return dialog("Confirm pairs?", body, action="aligning.confirm", submit="Confirm")


def overview(
    awaiting: Sequence[tuple[FileRecord, bool]], aligned: Sequence[tuple[FileRecord, list[str]]]
) -> h.Element:
    """Each file that is `awaiting` comes with whether a person has begun to correct its pairs."""
    rows: list[tuple[h.Node, ...]] = [
        (
            h.strong[h.bdi[record.path]],
            badge("Not confirmed" if is_begun else "Not aligned", "warning"),
            button(
                "Continue…" if is_begun else "Align…",
                "aligning.start",
                {"file": record.id},
                kind="small",
            ),
        )
        for record, is_begun in awaiting
    ]
    rows += [
        (
            [h.strong[h.bdi[record.path]], _left_over(record, texts)],
            badge("Aligned", "success"),
            button(
                "Original",
                "aligning.download_original",
                {"file": record.id},
                kind="small",
                symbol="download",
            ),
        )
        for record, texts in aligned
    ]
    return h.div(".screen")[
        h.div[
            h.h2["Align translations"],
            h.p(".hint")[
                "Documents and subtitles have no keys, so you confirm which text translates which."
            ],
        ],
        table("Translations", ("File", "State", "Actions"), rows, numbers_from=2)
        if rows
        else empty_state(
            "Nothing to align",
            "Add a document with its translation, such as guide.md and guide.fr.md.",
        ),
    ]


def _left_over(record: FileRecord, texts: Sequence[str]) -> h.Node:
    if not texts:
        return None
    items = (h.li(lang=record.locale, dir="auto")[text] for text in texts[:_MOST_LEFT_OVER_SHOWN])
    return h.details[
        h.summary[f"{counted(len(texts), 'text')} left over"], h.ul(".pair-facts")[items]
    ]
