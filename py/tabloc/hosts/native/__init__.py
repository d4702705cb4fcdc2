"""I/O for CPython outside a browser: files, locks and HTTP."""
