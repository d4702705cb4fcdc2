"""For the randomised tests. TABLOC_EFFORT=50 tries fifty times as much, and TABLOC_SEED others."""

import os

EFFORT = int(os.environ.get("TABLOC_EFFORT", 1))
SEED = int(os.environ.get("TABLOC_SEED", 0))
