"""What PyScript runs. The rest arrives compiled, in the zips that pyscript.toml names."""

import gc
import sys

# Projects make many long-lived objects and few cycles, and each collection is a pause.
gc.set_threshold(500_000)
sys.path.extend(["/lib/app.zip", "/lib/libraries.zip"])

from tabloc.hosts.browser.main import main  # noqa: E402

main()
