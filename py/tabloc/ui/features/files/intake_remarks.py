"""What a person should know about files that were just read, dropped or from a folder."""

from collections import Counter

import htpy as h

from tabloc.model.targets import Review
from tabloc.project.importing.translations import Intake
from tabloc.ui.components import listed
from tabloc.ui.core.words import counted
from tabloc.ui.core.workspace import Workspace
from tabloc.ui.features.frame.shell import report

TAKEN_AS_PEOPLES = "A text whose maker is not recorded is kept as a person's."


def intake_remarks(intake: Intake) -> list[str]:
    out_of_step = dict.fromkeys(one.path for one in intake.translations if one.is_out_of_step)
    unverified = Counter(
        one.path
        for one in intake.translations
        for text in one.texts.values()
        if Review.UNVERIFIED.value in text.entry.flags
    )
    return [
        *intake.notices,
        *(
            f"{path} is out of step with its source's lists or keys. It is mended when it is"
            " next written or downloaded."
            for path in out_of_step
        ),
        *(
            f"{path}: the lock was lost, so it cannot be known who made {counted(count, 'text')},"
            " or for which source. Review them, or restore the lock."
            for path, count in unverified.items()
        ),
    ]


def report_intake(workspace: Workspace, intake: Intake) -> None:
    if remarks := intake_remarks(intake):
        body = [h.strong["About the files that were read"], listed(remarks)]
        report(workspace, "intake", body, tone="warning")
    else:
        workspace.reports.pop("intake", None)
