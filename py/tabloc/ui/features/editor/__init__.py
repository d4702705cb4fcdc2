"""The editor: the grid of texts and its side panel."""
