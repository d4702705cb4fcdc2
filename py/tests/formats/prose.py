"""Steps that the tests of prose and subtitles have in common."""

import re

from tabloc.formats.base import Output, ReadOptions
from tabloc.formats.registry import read_document
from tabloc.model.runs import Code, joined


def read(name, text):
    return read_document(text.encode(), ReadOptions(name))


def shown(runs):
    """With each code as its number in the source, such as ⟨0⟩."""
    numbers = iter(range(len(runs)))
    return "".join(run if isinstance(run, str) else f"⟨{next(numbers)}⟩" for run in runs)


def texts(name, text):
    return [shown(block.source) for block in read(name, text).blocks]


def target(block, text):
    codes = [run for run in block.source if isinstance(run, Code)]
    parts = re.split(r"⟨(\d+)⟩", text)
    return joined(codes[int(part)] if n % 2 else part for n, part in enumerate(parts))


def translated(name, text, targets, locale="de"):
    """`targets` has a text for each block in turn, or None to leave that one."""
    document = read(name, text)
    outputs = {
        block.id: Output(target(block, new))
        for block, new in zip(document.blocks, targets, strict=True)
        if new is not None
    }
    written = document.write(locale, outputs)
    assert written.notices == ()
    return written.data.decode()
