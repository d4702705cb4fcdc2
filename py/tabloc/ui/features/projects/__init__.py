"""The list of projects, with their settings and backups."""
