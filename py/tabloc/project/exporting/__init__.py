"""What leaves a project: translated files, the project itself, its journal and a quote."""
