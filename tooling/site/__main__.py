import argparse
from pathlib import Path

from tooling.node import ROOT
from tooling.site.assemble import build_site

parser = argparse.ArgumentParser(prog="python -m tooling.site", description="Build the site.")
parser.add_argument("--out", type=Path, default=ROOT / "py" / "tabloc" / "site", metavar="DIR")
build_site(parser.parse_args().out)
