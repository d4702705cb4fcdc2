"""Remote jobs on agent-substrate. Nothing here knows its wire format, or does I/O of its own."""

JOBS = "device remote jobs"
"""The project's setting that lists them. It is here so that it can be read with no other import."""
