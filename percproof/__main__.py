"""`python -m percproof`."""

import sys

from percproof.cli import main

if __name__ == "__main__":
    sys.exit(main())
