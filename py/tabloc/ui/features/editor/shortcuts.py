"""The sheet of shortcuts. static/js/grid/keys.js binds them."""

import htpy as h

from tabloc.ui.components import dialog
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action

_GROUPS = {
    "Review": (
        ("Ctrl+Enter", "Confirm, and go to the next"),
        ("Ctrl+Shift+Enter", "Confirm a whole paragraph"),
        ("Enter", "Save, and go to the next"),
        ("Ctrl+S", "Save, and stay"),
        ("Esc", "Drop the edit, or leave the text"),
        ("Ctrl+Z Ctrl+Y", "Undo and redo, saved changes too"),
        ("Alt+Enter", "Apply a finding's fix"),
        ("Alt+R", "Fill the repeats on offer"),
        ("Alt+O", "In a conflict, use the other text"),
        ("Alt+G", "Ask the provider; for a person's text, alternatives"),
        ("Alt+N", "Add a comment"),
        ("Alt+X", "Exclude or include this text"),
    ),
    "Move": (
        ("↑ ↓", "Previous or next line, then text"),
        ("Alt+↑ Alt+↓", "Previous or next row"),
        ("F8 Shift+F8", "Next or previous problem"),
        ("Ctrl+G", "Go to a number"),
        ("Alt+P", "To the side panel, and back"),
        ("Alt+L", "Next language"),
    ),
    "Type": (
        ("Ctrl+,", "Next placeholder or tag; wraps a selection"),
        ("Alt+1…9", "That placeholder or tag"),
        ("Alt+C", "Copy the source"),
        ("Alt+M", "Use the best memory match"),
        ("Alt+T", "Insert a term"),
        ("Ctrl+B Ctrl+I", "Bold or italics, on and off"),
        ("Ctrl+K", "Change a link's address"),
        ("Shift+Enter", "Line break"),
        ("Ctrl+Shift+Space", "No-break space"),
        ("Alt+S", "Split the sentence at the caret"),
        ("Alt+Shift+J", "Join the sentence with the next"),
        ("Alt+J", "Edit by paragraph or by sentence"),
    ),
    "All texts": (
        ("Ctrl+F", "Search; Enter goes to the first text"),
        ("Ctrl+H", "Replace"),
        ("Alt+A", "Actions on the listed texts"),
        ("Ctrl+Shift+S", "Download"),
        ("? F1", "This sheet"),
    ),
}


@action
async def show(app: App, form: FormData) -> None:
    groups = (
        h.section[
            h.h3[title],
            h.dl[([h.dt[(h.kbd[k] for k in keys.split())], h.dd[effect]] for keys, effect in rows)],
        ]
        for title, rows in _GROUPS.items()
    )
    body = [
        h.div(".shortcuts", tabindex=0, role="group", aria_label="Shortcuts")[groups],
        h.p(".hint")["On a Mac, Ctrl is ⌘, and Alt with a letter or digit is Control."],
    ]
    app.show(dialog("Keyboard shortcuts", body, wide=True))
