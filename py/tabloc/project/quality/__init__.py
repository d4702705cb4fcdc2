"""Running the checks on a project, and acting on their findings."""
