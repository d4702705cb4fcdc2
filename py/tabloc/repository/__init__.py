"""Keeping a folder translated, alike from the tab and from the command line.

`discovery` proposes a `config`. `reading` brings the project up to date with the files and the
`lock`, a run translates, and `writing` works out and saves what has to change.
"""
