"""An example plug-in. docs/writing-tools.md explains it."""
