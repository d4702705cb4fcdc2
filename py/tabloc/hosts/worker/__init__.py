"""`tabloc worker`: the translator and its journal behind a small HTTP API, for one job."""
