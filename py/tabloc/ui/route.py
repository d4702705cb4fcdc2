"""What the URL's hash names: a project, and one of its screens."""

from typing import NamedTuple

from tabloc.ui.registry import SCREENS, SCREENS_WITHOUT_TAB


class Route(NamedTuple):
    project: str = ""
    """Empty on the home screen."""
    screen: str = SCREENS[0].name

    @classmethod
    def parse(cls, fragment: str) -> "Route":
        kind, project, screen, *_ = [*fragment.lstrip("#/").split("/"), "", ""]
        if kind != "project":
            return cls()
        is_known = screen in SCREENS_WITHOUT_TAB or any(s.name == screen for s in SCREENS)
        return cls(project, screen) if is_known else cls(project)

    @property
    def hash(self) -> str:
        return f"#/project/{self.project}/{self.screen}" if self.project else "#/"
