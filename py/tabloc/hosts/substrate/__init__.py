"""agent-substrate's Control API over gRPC-web, for the tab and the command line alike."""
