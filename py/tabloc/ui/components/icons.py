"""Line icons on a 16 by 16 grid."""

from functools import cache

from markupsafe import Markup

_RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5z"
_PATHS = {
    "again": "M13 7a5 5 0 1 0-1.2 4.5M13.3 3.3V7H9.6",
    "alert": "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.01",
    "book": "M8 4C6.5 2.8 4 2.8 2 3.2v9.3c2-.4 4.5-.4 6 .8 1.5-1.2 4-1.2 6-.8V3.2"
    "C12 2.8 9.5 2.8 8 4zM8 4v9",
    "chart": "M2.5 2v11.5H14M6 11V8M9 11V4.5M12 11V6.5",
    "check": "M3 8.5l3.2 3.2L13 4.8",
    "clock": _RING + "M8 4.5V8l2.3 1.5",
    "close": "M4 4l8 8M12 4l-8 8",
    "cloud": "M4.5 12.5a3 3 0 0 1-.3-6 4 4 0 0 1 7.7.5 2.75 2.75 0 0 1-.4 5.5z",
    "comment": "M2 2.75h12v8.5H7.5L4.5 14v-2.75H2z",
    "done": _RING + "M5.3 8.2l1.9 1.9 3.5-3.9",
    "down": "M4.5 6.5L8 10l3.5-3.5",
    "download": "M8 2v8M4.8 7L8 10.2 11.2 7M2.5 11v2.5h11V11",
    "edit": "M2.5 13.5l.7-3.2 7.8-7.8 2.5 2.5-7.8 7.8zM9.5 4L12 6.5",
    "exclude": _RING + "M3.7 12.3l8.6-8.6",
    "file": "M3.5 1.75H9l3.5 3.5v9h-9zM9 2v3.5h3.3",
    "folder": "M1.75 3h4.5l1.5 2h6.5v8H1.75z",
    "globe": _RING + "M2 8h12M8 2c-3.2 3.3-3.2 8.7 0 12 3.2-3.3 3.2-8.7 0-12z",
    "include": "M3 7a5 5 0 1 1 1.2 4.5M2.7 3.3V7h3.7",
    "info": _RING + "M8 7.5V11M8 5v.01",
    "join": "M2.5 3.5h11M2.5 6.5h11M2.5 9.5h11M2.5 12.5h6",
    "lock": "M3.5 7h9v7h-9zM5.5 7V4.7a2.5 2.5 0 0 1 5 0V7",
    "more": "M3 7.5v1M8 7.5v1M13 7.5v1M2.5 8h1M7.5 8h1M12.5 8h1",
    "play": "M4.5 2.8v10.4L13 8z",
    "plus": "M8 3v10M3 8h10",
    "rows": "M2 3.5h4.5M9.5 3.5H14M2 8h4.5M9.5 8H14M2 12.5h4.5M9.5 12.5H14",
    "search": "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.4 10.4L14 14",
    "sliders": "M2 5h7M12 5h2M2 11h2M7 11h7M9 3v4h3V3zM4 9v4h3V9z",
    "stop": "M4 4h8v8H4z",
    "trash": "M2.5 4h11M6 4V2h4v2M4 4l.6 10h6.8L12 4",
    "upload": "M8 10.5v-8M4.8 5.5L8 2.3l3.2 3.2M2.5 11v2.5h11V11",
}


@cache
def icon(name: str) -> Markup:
    svg = '<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d="{}"/></svg>'
    return Markup(svg).format(_PATHS[name])
