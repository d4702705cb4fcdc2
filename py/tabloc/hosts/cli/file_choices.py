"""What the flags say about the files that are named."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class FileChoices:
    output: str | None = None
    source_locale: str | None = None
    format: str | None = None
    settings: dict[str, str] = field(default_factory=dict)
