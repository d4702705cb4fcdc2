"""A reminder of remote jobs on the other screens. It loads none of the code that runs them."""

import htpy as h

from tabloc.remote import JOBS
from tabloc.ui.components import notice
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import region
from tabloc.ui.core.words import counted


@region
async def view(app: App) -> h.Node:
    project = app.workspace.project
    async with project.reading():
        jobs = len(project.database.setting(JOBS) or ())
    if not jobs or app.route.screen == "remote":
        return None
    return notice(
        f"This project has {counted(jobs, 'remote job')}. Translating here would pay again for"
        " results that you have not pulled.",
        h.a(".button.small", href=app.route._replace(screen="remote").hash)["Show jobs"],
    )
