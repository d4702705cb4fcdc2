"""Where shapes stand on a slide, in points, and the order in which a reader takes them."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from tabloc.formats.xml import Element

_Shape = TypeVar("_Shape")

_MEASURE = re.compile(r"(-?[0-9]{1,15}(?:\.[0-9]{1,15})?)(mm|cm|in|pt|pc|pi|%|)")
_EMUS = {"mm": 36000, "cm": 360000, "in": 914400, "pt": 12700, "pc": 152400, "pi": 152400}
_UNITS = {**_EMUS, "%": 1000, "": 1}
_MOST_NEIGHBOURS = 200


def number(spelled: str | None, default: float = 0) -> float:
    """Strict files may spell a length with a unit, and thousandths of a percent with %."""
    match = _MEASURE.fullmatch(spelled or "")
    return float(match[1]) * _UNITS[match[2]] if match else default


def points(spelled: str | None, default: float = 0) -> float:
    return number(spelled, default * _EMUS["pt"]) / _EMUS["pt"]


class Bounds(NamedTuple):
    left: float = 0
    top: float = 0
    width: float = 0
    height: float = 0

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def transposed(self) -> "Bounds":
        return Bounds(self.top, self.left, self.height, self.width)

    def moved(self, inner: "Bounds", outer: "Bounds") -> "Bounds":
        """From a group's own coordinates to those in which the group stands."""
        across = outer.width / inner.width if inner.width else 1
        down = outer.height / inner.height if inner.height else 1
        left = outer.left + (self.left - inner.left) * across
        top = outer.top + (self.top - inner.top) * down
        return Bounds(left, top, self.width * across, self.height * down)


def bounds_of(transform: Element | None, offset: str = "off", extent: str = "ext") -> Bounds:
    corner, size = (transform.find(name) if transform else None for name in (offset, extent))
    values = {**(corner.attributes if corner else {}), **(size.attributes if size else {})}
    return Bounds(*(points(values.get(name)) for name in ("x", "y", "cx", "cy")))


class Neighbourhood(NamedTuple):
    """A slide, and the shapes on it that a growing box should not run into."""

    page: Bounds
    shapes: Sequence[Bounds]

    def free_height(self, box: Bounds, side: str) -> float:
        """How much a box can grow that stays at its top ("t"), bottom ("b") or centre."""
        above, below = box.top, self.page.bottom - box.bottom
        for other in self.shapes if len(self.shapes) <= _MOST_NEIGHBOURS else ():
            shared = min(box.right, other.right) - max(box.left, other.left)
            if shared < min(box.width, other.width) / 4:
                continue
            if other.top > box.top + box.height / 2:
                below = min(below, other.top - box.bottom)
            elif other.bottom < box.top + box.height / 2:
                above = min(above, box.top - other.bottom)
        return max({"t": below, "b": above}.get(side, 2 * min(above, below)), 0)

    def free_width(self, box: Bounds, side: str) -> float:
        shapes = self.shapes if len(self.shapes) <= _MOST_NEIGHBOURS else ()
        turned = Neighbourhood(self.page.transposed, [shape.transposed for shape in shapes])
        return turned.free_height(box.transposed, {"l": "t", "r": "b"}.get(side, "ctr"))


def in_reading_order(
    shapes: Sequence[_Shape], bounds: Callable[[_Shape], Bounds], from_right: bool
) -> Iterator[_Shape]:
    """Band by band from the top, and in each band column by column."""
    for band in _bands(shapes, bounds):
        columns = _bands(band, lambda shape: bounds(shape).transposed)
        for column in reversed(columns) if from_right else columns:
            yield from sorted(column, key=lambda shape: (bounds(shape).top, bounds(shape).left))


def _bands(shapes: Sequence[_Shape], bounds: Callable[[_Shape], Bounds]) -> list[list[_Shape]]:
    bands: list[list[_Shape]] = []
    end = float("-inf")
    for shape in sorted(shapes, key=lambda shape: bounds(shape).top):
        box = bounds(shape)
        if box.top >= end:
            bands.append([])
        bands[-1].append(shape)
        end = max(end, box.bottom - box.height / 10)  # Boxes often overlap by their margins.
    return bands
