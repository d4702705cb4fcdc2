"""`tabloc extract`: prints a file's texts as JSON Lines."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from tabloc.formats.base import ReadOptions, Shape
from tabloc.formats.registry import read_document
from tabloc.hosts.cli import options
from tabloc.hosts.cli.terminal import print_json, warn
from tabloc.hosts.native.disk import read_file
from tabloc.model.blocks import PLACE
from tabloc.model.locales import checked
from tabloc.model.runs import spelled


def extract(
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    format_id: options.Format = None,
    source_locale: options.SourceLocale = None,
    columns: options.Columns = None,
    sheets: options.Sheets = None,
    encoding: options.Encoding = None,
    syntax: options.SyntaxName = None,
    include_hidden: options.IncludeHidden = False,
) -> None:
    """Print a file's texts as JSON Lines: id, source, target and note."""
    # Slow to import, and --help does without them.
    from tabloc.hosts.cli.loose_files import with_frameworks
    from tabloc.inline.prose import is_prose
    from tabloc.model.figures import is_figure

    settings = asyncio.run(
        with_frameworks(
            file, options.file_settings(columns, encoding, syntax, include_hidden, sheets)
        )
    )
    how = ReadOptions(file.as_posix(), checked(source_locale or "en"), settings)
    document = read_document(read_file(file), how, format_id)
    for notice in document.notices:
        warn(f"{file}: {notice}")
    for block in document.blocks:
        targets = {
            locale: spelled(found[block.id].runs)
            for locale, found in document.found.items()
            if block.id in found
        }
        line: dict[str, object] = {
            "id": block.id,
            "source": spelled(block.source),
            "target": next(iter(targets.values()), None) if len(document.found) == 1 else None,
            "note": block.note or None,
            "prose": is_prose(block.source) and not is_figure(block),
        }
        if PLACE in block.properties:
            line["place"] = block.properties[PLACE]
        if document.shape is Shape.MULTILINGUAL:
            line["targets"] = targets
        print_json(line)
