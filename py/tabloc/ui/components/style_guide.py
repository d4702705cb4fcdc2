"""The field for a style guide, in the dialogs of the provider and of a language."""

import htpy as h

from tabloc.errors import TablocError
from tabloc.project.guidance import MOST_GUIDE_CHARACTERS
from tabloc.project.locale_settings import checked_guide_name
from tabloc.repository.folder import is_inside
from tabloc.ui.components import button, field, text_input
from tabloc.ui.components.upload import upload_button
from tabloc.ui.core.handlers import FormData

_LIMIT = f"of up to {MOST_GUIDE_CHARACTERS:,} characters. It goes with every call."


def guide_field(name: str, text: str, *, has_paths: bool) -> h.Element:
    if has_paths:
        path = text_input("style_guide", name, placeholder="docs/style.md")
        return field("Style guide", path, f"A Markdown file in the repository, {_LIMIT}")
    return h.div(".field", id="style-guide")[
        h.div(".actions")[
            upload_button(
                "Replace the style guide" if name else "Add a style guide",
                "languages.take_guide",
                ".md,.markdown",
            ),
            name and [h.span(".code")[name], button("Remove", "languages.drop_guide", kind="link")],
        ],
        h.span(".hint")[f"A Markdown file {_LIMIT}"],
        h.input(type="hidden", name="style_guide", value=name),
        h.input(type="hidden", name="guide", value=text),
    ]


def typed_guide(
    form: FormData, locale: str, old_name: str, guides: dict[str, str]
) -> tuple[str, dict[str, str]]:
    """Its name, and all the guides' texts. That of a new path is unknown until it is read."""
    name = str(form.values.get("style_guide", old_name)).strip().removeprefix("./")
    if name and "guide" not in form.values and name != old_name and not is_inside(name):
        raise TablocError("The style guide must be a path inside the repository, written with /.")
    if name != old_name:
        guides.pop(locale, None)
    if name and "guide" in form.values:
        guides[locale] = form.text("guide")
    return name and checked_guide_name(name), guides
