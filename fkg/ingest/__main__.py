"""`python -m fkg.ingest` is `fkg ingest`."""

import sys

from fkg.cli import main

if __name__ == "__main__":
    main(["ingest", *sys.argv[1:]])
