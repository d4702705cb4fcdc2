"""A reminder of remote jobs on the other screens. It loads none of the code that runs them."""

import htpy as h

from tabloc.project.remote_jobs import JOBS, unpulled_jobs
from tabloc.ui.components import notice
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import region
from tabloc.ui.core.words import counted


@region
async def view(app: App) -> h.Node:
    project = app.workspace.project
    async with project.reading():
        jobs = project.database.setting(JOBS)
    if not jobs or app.route.screen == "remote":
        return None
    return notice(
        f"This project has {counted(len(jobs), 'remote job')}. "
        + (
            "Translating here would pay again for any results that are still there."
            if unpulled_jobs(jobs)
            else "Every result is pulled. A job stays in the cluster until you delete it."
        ),
        h.a(".button.small", href=app.route._replace(screen="remote").hash)["Show jobs"],
    )
