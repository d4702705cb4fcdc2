"""Remote jobs on agent-substrate. Nothing here knows its wire format, or does I/O of its own."""
