"""Installing and loading plug-ins in the tab."""
