import os
import sys

# `python -m` puts the working directory first, where a student's `random.py` would be found.
if not sys.flags.safe_path and sys.path[0] == os.getcwd():
    del sys.path[0]

from tracer.cli import main

main()
