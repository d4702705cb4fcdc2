"""The route in the URL's hash: a project, and one of its screens."""

from typing import NamedTuple

from tabloc.ui.core.registry import READER_SCREENS, SCREENS, SCREENS_WITHOUT_TAB


class Route(NamedTuple):
    project: str = ""
    """Empty on the home screen."""
    screen: str = SCREENS[0].name

    @classmethod
    def parse(cls, fragment: str) -> "Route":
        kind, project, screen, *_ = [*fragment.lstrip("#/").split("/"), "", ""]
        if kind != "project":
            return cls()
        tabs = (*SCREENS, *READER_SCREENS)
        is_known = screen in SCREENS_WITHOUT_TAB or any(tab.name == screen for tab in tabs)
        return cls(project, screen) if is_known else cls(project)

    def fitted(self, *, is_conversation: bool) -> "Route":
        """With a screen that this kind of project has."""
        home = READER_SCREENS[0].name
        if is_conversation and all(screen.name != self.screen for screen in READER_SCREENS):
            return Route(self.project, home)
        return Route(self.project) if self.screen == home and not is_conversation else self

    @property
    def hash(self) -> str:
        return f"#/project/{self.project}/{self.screen}" if self.project else "#/"
