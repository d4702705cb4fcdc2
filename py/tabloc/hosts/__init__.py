"""The hosts: the browser, the command line, the server and the worker. All I/O is here."""
