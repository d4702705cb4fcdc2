"""What a user does with a project. Start at `project`, which adds to `tables` and `settings`."""
