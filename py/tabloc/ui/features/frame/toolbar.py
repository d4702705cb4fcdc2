"""A project's toolbar: add files, languages, provider, Translate, Review and Download."""

import htpy as h

from tabloc.providers.registry import PROVIDERS
from tabloc.ui.components import button, does, icon, slot, text_input
from tabloc.ui.components.pickers import LOCALE_LIST, file_picker, locale_list, provider_picker
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import region


@region
async def view(app: App) -> h.Node:
    workspace = app.workspace
    return h.div(".toolbar")[
        file_picker(),
        h.form(".with-icon.language-picker", does("languages.add"), data_reset=True)[
            icon("globe"),
            text_input(
                "locales",
                id="target-languages",
                list=LOCALE_LIST,
                aria_label="Target languages",
                placeholder="Add languages: fr, Polish…",
                enterkeyhint="done",
                data_keep=True,
            ),
            slot("toolbar.locales"),
        ],
        provider_picker(workspace.settings.provider, PROVIDERS.values()),
        h.div(".toolbar-end")[
            button(
                "Translate",
                "plan.translate",
                kind="primary",
                symbol="play",
                disabled=workspace.busy,
            ),
            button("Review", "review.show", symbol="done", disabled=workspace.busy),
            button("Download", "download.everything", symbol="download"),
        ],
    ]


@region
async def locales(app: App) -> h.Node:
    return locale_list()
