"""The first screen's "Nothing leaves this device", and turning it on in a project."""

from tabloc.errors import TablocError
from tabloc.ui.core.app import App

_CHOICE = "new projects are local"


async def is_chosen(app: App) -> bool:
    return bool(await app.host.projects.preference(_CHOICE))


async def choose(app: App, local_only: bool) -> None:
    await app.host.projects.set_preference(_CHOICE, "true" if local_only else None)


async def holds_for_new(app: App) -> bool:
    """What is opened from inside a confidential project is taken to be confidential too."""
    return await is_chosen(app) or bool(app.route.project and app.workspace.settings.local_only)


async def turn_on(app: App) -> None:
    """For the open project. Its remote jobs are suspended first."""
    from tabloc.project.configuring import configure  # The first screen needs no engine.
    from tabloc.project.remote_jobs import sending_jobs

    workspace = app.workspace
    if workspace.settings.local_only:
        return
    async with workspace.project.reading():
        names = sending_jobs(workspace.project.database)
    for name in names:
        from tabloc.ui.features.remote.screen import stop_sending  # Slow to import.

        try:
            await stop_sending(app, workspace, name)
        except TablocError as error:
            raise TablocError(
                f"“Nothing leaves this device” is still off: the remote job {name} could not be"
                f" stopped. {error} Try again, or delete the job."
            ) from None
    await configure(workspace.project, local_only=True)
    if names:
        app.toast("The project's remote jobs are suspended. You can still pull their results.")
