"""Reading source files and their translations into a project."""
