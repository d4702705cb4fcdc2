"""What PyScript runs. The rest arrives compiled, in the zips that pyscript.toml names."""

import sys

sys.path.append("/lib/libraries.zip")

from tabloc.hosts.browser.main import main

main()
