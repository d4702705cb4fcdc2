"""Any file and language as XLIFF 1.2 for a colleague's tool, and that file's return."""
