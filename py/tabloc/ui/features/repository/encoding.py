"""Naming the encoding of a repository's file, where the guess is unsure."""

from dataclasses import replace

import htpy as h

from tabloc.errors import TablocError
from tabloc.formats.decoding import SETTING, with_choice
from tabloc.repository.folder import CONFIG
from tabloc.repository.layout import source_files
from tabloc.repository.remembered import choose_layout, current_config
from tabloc.ui.components import dialog
from tabloc.ui.components.format_fields import encoding_field
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action
from tabloc.ui.features.repository import folder


@action
async def ask(app: App, form: FormData) -> None:
    if await folder.reach(app, lambda: ask(app, form)):
        path, readings = form["path"], dict(form["readings"])
        body = [
            h.p[h.strong[h.bdi[path]], " does not name its encoding. Which reads right?"],
            encoding_field("", readings),
            h.p(".hint")[f"The choice goes into {CONFIG} when you write the changes."],
        ]
        args = {"path": path}
        title = "Choose an encoding"
        app.show(dialog(title, body, action="folder_encoding.choose", args=args, submit="Read"))


@action
async def choose(app: App, form: FormData) -> None:
    project, opened = app.workspace.project, app.workspace.state(folder.Attachment).opened
    if opened is None:
        raise TablocError("Open the folder again.")
    if not form.text(SETTING):
        raise TablocError("Choose an encoding.")
    config, _ = await current_config(project, opened.folder)
    files, _ = await source_files(opened.folder, config)
    owners = [
        (file.rule, locale)
        for file in files
        for locale, path in ((config.source_locale, file.path), *file.targets.items())
        if path == form["path"]
    ]
    if not owners:
        raise TablocError("That file is no longer in the project.")
    rule, locale = owners[0]
    chosen = replace(rule, encoding=with_choice(rule.encoding, locale, form.text(SETTING)))
    rules = tuple(chosen if other == rule else other for other in config.files)
    await choose_layout(project, replace(config, files=rules))
    await folder.read_and_report(app, opened)
