"""Asking before a second file takes the place of a source's translation."""

from collections.abc import Mapping, Sequence

import htpy as h

from tabloc.model.locales import locale_name
from tabloc.project.importing.adding import Displacement
from tabloc.ui.components import dialog


def ask_to_displace(
    displacements: Sequence[Displacement], action: str, args: Mapping[str, object] | None = None
) -> h.Element:
    body = [
        (
            h.p[
                h.strong[h.bdi[one.path]],
                " would replace ",
                h.strong[h.bdi[one.displaces]],
                f" as the {locale_name(one.locale)} translation of ",
                h.bdi[one.source],
                ".",
            ]
            for one in displacements
        ),
        h.p(".hint")[
            "A source has one file for each language, and downloads would use the new one. The"
            " translations of both are kept: where they differ, the text is marked for review and"
            " you choose. Keys that only the old file has, and the source lacks, are not carried"
            " over."
        ],
    ]
    return dialog("Replace a translation file?", body, action=action, args=args, submit="Replace")
