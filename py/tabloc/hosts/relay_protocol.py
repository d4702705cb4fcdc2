"""The headers and greeting of the relay, shared by the tab and the local server."""

GREETING = b"tabloc relay 1"
"""The body of `GET relay`, by which a page tells `tabloc serve` from a static host."""

METHOD_HEADER = "tabloc-method"
"""The method to use upstream. A page always posts, because only then does it send `Origin`."""

UNREACHED_HEADER = "tabloc-unreached"
"""Set, to an `Unreached` value, when the relay got no answer to pass on."""
