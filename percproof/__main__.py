"""`python -m percproof`."""

import os
import sys

if __name__ == "__main__":
    # Python has put the current folder first, where a stranger's `argparse.py` would be imported for the real one.
    if not sys.flags.safe_path and sys.path[0] != os.path.dirname(os.path.dirname(__file__)):
        del sys.path[0]
    from percproof.cli import main

    sys.exit(main())
