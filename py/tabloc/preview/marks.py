"""Private-use characters around each text, by which it is found again in the rendered page."""

import re

from tabloc.model.runs import Runs, joined

MARK = re.compile("\uf8e0([0-9]{1,12})\uf8e1|\uf8e2")
"""A start, with the text's row, or an end."""
MARKED_TEXT = re.compile("\uf8e0[0-9]{1,12}\uf8e1[^\uf8e2]*\uf8e2")


def marked(row: int, runs: Runs) -> Runs:
    return joined((f"\uf8e0{row}\uf8e1", *runs, "\uf8e2"))
